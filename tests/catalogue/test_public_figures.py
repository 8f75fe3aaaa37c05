"""Our savings and costs are within 1.5 times the public ones, or the manual says why not."""

import csv
import re
from pathlib import Path
from statistics import mean

import pytest

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.savings import plan_saving

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
CATALOGUE = builtin_catalogue()
FACTOR = 1.5
EUROS_PER_POUND = 1.15
KWH_PER_M3 = 31.65 / 3.6

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

# Each public measure, and the measures of ours that amount to it.
SAVINGS = {
    "insulate pitched roof": "roof-insulation",
    "insulate roof": "roof-insulation",
    "insulate floor": "floor-insulation",
    "suspended floor insulation": "floor-insulation",
    "insulate cavity wall": "cavity-wall",
    "cavity wall insulation": "cavity-wall",
    "internal wall insulation": "inside-wall-insulation",
    "external wall insulation": "outside-wall-insulation",
    "double glazing": "double-glazing",
    "15C at night": "night-setback",
    "15C when away": "away-setback",
    "19C by day": "thermostat-19",
    "thermostat 1C lower": "thermostat-19",
    "thermostat 2C lower": "thermostat-19",
    "thermostat 20C to 19C": "thermostat-19",
    "warmer clothes and lower thermostat": "thermostat-19 jumper-first",
    "heating off an hour before bed": "heating-down-early",
    "lower boiler flow temperature": "boiler-flow-60",
    "boiler flow 80C to 60C": "boiler-flow-60",
    "lag pipes": "lag-pipes",
    "shower 5 instead of 9 minutes": "short-showers",
    "one bath a week replaced by shower": "shower-not-bath",
    "efficient shower head": "saving-shower-head",
    "wash up in a bowl": "washing-up-bowl",
    "fill kettle only as needed": "kettle",
    "A+++ instead of A++ fridge": "efficient-fridge",
    "one wash fewer a week": "full-loads",
    "2 instead of 4 washes a week": "full-loads wear-again",
    "line-dry instead of dryer": "line-dry",
    "air-dry laundry": "line-dry",
    "turn off lights": "lights-off",
    "switch off standby": "standby-strip",
}
SAVINGS_NOT_OFFERED = {"lag hot water tank", "loft insulation from none", "loft top-up"}
OTHER_HOUSE_TYPES = {"corner/semi", "detached"}

# Each unit cost, our measure, and how many units the reference home needs.
UNIT_COSTS = [
    ("floor-insulation", "floor-insulation", 45),
    ("cavity-wall-insulation", "cavity-wall", 40),
    ("facade-wall-insulation", "inside-wall-insulation", 40),
    ("hrpp-glass-only", "double-glazing", 8),
    ("hrpp-glass-only", "upgrade-double-glazing", 18),
    ("hr3p-frames", "triple-glazing", 18),
    ("crack-sealing", "draught-strips", 1),
    ("roof-insulation-pitched-inside", "roof-insulation", 50),
    ("high-efficiency-boiler-replace", "condensing-boiler", 1),
    ("heater-place-replace", "solar-water-heater", 1),
    ("solar-panels-place-replace", "solar-panels", 8),
    ("hybrid-heat-pump-outside-air", "hybrid-heat-pump", 1),
    ("hybrid-heat-pump-ventilation-air", "hybrid-heat-pump", 1),
    ("full-heat-pump-outside-air", "heat-pump", 1),
    ("heat-pump-boiler-place-replace", "heat-pump-water-heater", 1),
]
UNIT_COSTS_NOT_OFFERED = {
    "bottom-insulation",
    "floor-insulation-research",
    "wall-insulation-research",
    "glass-in-lead",
    "hrpp-glass-frames",
    "roof-insulation-pitched-replace-tiles",
    "roof-insulation-flat-current",
    "roof-insulation-flat-replace-current",
    "hybrid-heat-pump-pvt-panels",
    "full-heat-pump-ground-heat",
    "full-heat-pump-pvt-panels",
}
PLACEHOLDER_COSTS = {"0", "45"}


def table(name):
    with (SHARED / "data" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def middle_cost(name):
    measure = CATALOGUE.by_id[name]
    return mean([measure.cost_low, measure.cost_high])


def our_saving(names, unit):
    home = CATALOGUE.reference_home
    saving = plan_saving([CATALOGUE.by_id[name] for name in names], home)
    gas = sum(use.kwh for use in home.homes.end_uses.values() if use.carrier == "gas")
    return {
        "EUR": saving.money,
        "GBP": saving.money / EUROS_PER_POUND,
        "kWh": saving.kwh,
        "kWh electricity": saving.kwh,
        "m3 gas": saving.kwh / KWH_PER_M3,
        "% of gas use": 100 * saving.kwh / gas,
    }[unit]


def comparisons():
    """Yield (measure, saving or cost, unit, the public figure, ours in the same unit)."""
    for row in table("savings_costs.csv"):
        if row["measure"] in SAVINGS_NOT_OFFERED or row["note"] in OTHER_HOUSE_TYPES:
            continue
        names, unit = SAVINGS[row["measure"]].split(), row["unit"]
        yield names[0], "saving", unit, float(row["saving_per_year"]), our_saving(names, unit)
        if row["investment_local_currency"]:
            public = mean(map(float, row["investment_local_currency"].split("-")))
            currency, rate = ("GBP", EUROS_PER_POUND) if row["country"] == "UK" else ("EUR", 1)
            yield names[0], "cost", currency, public, middle_cost(names[0]) / rate
    costs = {row["key"]: row for row in table("dutch_unit_costs.csv")}
    for key, name, units in UNIT_COSTS:
        public = max(float(costs[key]["cost_eur"]) * units, float(costs[key]["minimum_cost_eur"]))
        yield name, "cost", "EUR", public, middle_cost(name)


def test_every_public_saving_is_compared_or_set_aside():
    published = {row["measure"] for row in table("savings_costs.csv")}
    assert published == SAVINGS.keys() | SAVINGS_NOT_OFFERED


def test_every_usable_unit_cost_is_compared_or_set_aside():
    rows = table("dutch_unit_costs.csv")
    usable = {row["key"] for row in rows if row["cost_eur"] not in PLACEHOLDER_COSTS}
    assert usable == {key for key, _, _ in UNIT_COSTS} | UNIT_COSTS_NOT_OFFERED


def test_the_manual_explains_exactly_the_figures_that_are_far_off():
    far_off = {
        (name, kind, f"{public:,.0f} {unit}", f"{ours:,.0f}")
        for name, kind, unit, public, ours in comparisons()
        if not 1 / FACTOR <= ours / public <= FACTOR
    }
    explained = re.findall(
        r"^\| `([a-z0-9-]+)` \| (saving|cost) \| ([^|]+) \| ([\d,]+) \| [^|]+ \| [^|]+ \|$",
        (ROOT / "docs/reference/catalogue.md").read_text("utf-8"),
        re.MULTILINE,
    )
    assert set(explained) == far_off
