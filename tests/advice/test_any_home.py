"""What holds for every home that can be described, and every plan."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.applicability import ruled_out
from webshop.catalogue.home import HomeAnswers, own_home
from webshop.catalogue.savings import cost, counted, plan_saving
from webshop.catalogue.scale import starting_scale
from webshop.recommenders import RANKERS, three_lists
from webshop.recommenders.listing import Profile, Stock
from webshop.recommenders.prospects import prospects

CATALOGUE = builtin_catalogue()
HOMES, MEASURES, SCALE = CATALOGUE.homes, CATALOGUE.by_id, starting_scale(CATALOGUE)
STOCK = Stock(CATALOGUE, SCALE)
# Written out here, apart from the catalogue's own columns.
BOILER = {"boiler-flow-60", "boiler-eco-mode", "condensing-boiler"}
NEW_HEATING = {"heat-pump", "hybrid-heat-pump", "heat-pump-water-heater"}
ROOF = {"roof-insulation", "solar-panels", "solar-water-heater"}
COOLER = {
    "thermostat-19", "jumper-first", "night-setback", "away-setback", "heating-down-early",
    "unused-rooms", "smart-thermostat",
}  # fmt: skip
SEALING = {"draught-strips", "seal-pipe-gaps", "letterbox-brush", "window-film", "windows-shut"}
APPLIANCES = {
    "dishwasher": {"dishwasher-full", "dishwasher-eco", "scrape-plates"},
    "tumble-dryer": {"dryer-filter", "fast-spin", "line-dry", "heat-pump-dryer"},
    "second-fridge": {"one-fridge"},
    "bath": {"shower-not-bath"},
    "gas-hob": {"induction-hob"},
    "single-glazing": {"double-glazing", "window-film"},
}


def subsets(values):
    return st.lists(st.sampled_from(list(values)), unique=True).map(tuple)


def by_carrier(low, high):
    return st.dictionaries(st.sampled_from(list(HOMES.carriers)), st.floats(low, high))


homes = st.builds(
    HomeAnswers,
    st.booleans(),
    *(st.sampled_from(list(options)) for options in (HOMES.dwellings, HOMES.ages, HOMES.heating)),
    st.integers(1, 6),
    subsets(HOMES.tick_boxes),
    st.just(()) | subsets(["cold", "damp", "bills", "frail"]),
    by_carrier(100, 60_000),
    by_carrier(0.04, 1.2),
).map(lambda answers: own_home(HOMES, answers))
ids = st.lists(st.sampled_from(list(MEASURES)), unique=True, max_size=79) | st.just(list(MEASURES))


def offered(home, done=()):
    return MEASURES.keys() - ruled_out(CATALOGUE.measures, home, done) - set(done)


def plan_in(home, wanted):
    return [MEASURES[measure] for measure in wanted if measure in offered(home)]


@given(homes, ids)
def test_no_plan_saves_more_of_any_carrier_than_the_home_uses(home, wanted):
    plan = [measure for measure in plan_in(home, wanted) if not measure.generates_kwh]
    total, used = plan_saving(plan, home), home.energy
    for carrier, kwh in total.less.items():
        assert kwh <= used.get(carrier, 0) * (1 + 1e-9)
    assert total.money <= sum(kwh * home.prices[carrier] for carrier, kwh in used.items()) + 1e-6
    assert total.kwh >= 0


@given(homes, ids)
def test_a_total_is_at_most_its_parts_in_any_order(home, wanted):
    plan = plan_in(home, wanted)
    total = plan_saving(plan, home)
    assert total.kwh <= sum(plan_saving([measure], home).kwh for measure in plan) + 1e-6
    assert plan_saving(plan[::-1], home).money == pytest.approx(total.money, abs=1e-6)
    groups = [measure.alternatives for measure in counted(plan, home) if measure.alternatives]
    assert len(groups) == len(set(groups))
    assert total.own_use <= home.energy["electricity"] * HOMES.daylight_share + 1e-6


@given(homes, ids, st.integers(0, 79))
def test_two_rounds_save_what_one_plan_would(home, wanted, split):
    plan = plan_in(home, wanted)
    first = plan_saving(plan[:split], home)
    second = plan_saving(plan[split:], replace(home, carried_out=tuple(plan[:split])))
    assert first.plus(second).money == pytest.approx(plan_saving(plan, home).money, abs=1e-6)


def test_a_new_boiler_and_a_hybrid_are_both_paid_for():
    plan = [MEASURES["condensing-boiler"], MEASURES["hybrid-heat-pump"]]
    assert counted(plan, described()) == plan


def test_a_hot_water_tank_adds_no_cost_to_a_heat_pump():
    plan = [MEASURES["heat-pump-water-heater"], MEASURES["heat-pump"]]
    assert counted(plan, described()) == plan[1:]
    assert plan_saving(plan, described("heat-pump")).kwh == 0


@given(homes)
def test_a_typed_yearly_use_is_what_the_home_uses(home):
    for carrier, kwh in home.answers.use.items():
        if carrier in home.energy and not (home.has_panels and carrier == "electricity"):
            assert home.energy[carrier] == pytest.approx(kwh)


@given(homes, st.floats(-3, 3), st.sampled_from(list(RANKERS)), ids.map(lambda each: each[:15]))
def test_nothing_that_cannot_apply_or_could_harm_is_listed(home, ability, ranker, done):
    said = home.answers
    profile = Profile(ability, frozenset(MEASURES.keys() - offered(home, done)), home)
    listing = RANKERS[ranker].rank(profile, STOCK, 5)
    lists = three_lists.deal(listing, profile, prospects(profile, CATALOGUE, SCALE))
    listed = [measure for each in lists.values() for measure in each]
    assert sorted(listed) == sorted(offered(home, done))

    barred = set(done).union(*(APPLIANCES[each] for each in APPLIANCES if each not in said.has))
    if not said.owns:
        barred |= NEW_HEATING | ROOF | {"cavity-wall", "double-glazing", "condensing-boiler"}
    if said.heating not in ("gas-boiler", "hybrid") or said.dwelling == "room":
        barred |= BOILER | NEW_HEATING
    if said.dwelling in ("room", "flat"):
        barred |= ROOF
    if "own-panels" in said.has:
        barred |= {"solar-panels", "plug-in-solar"}
    if said.concerns:
        barred |= COOLER
    if home.in_hardship:
        barred |= SEALING
    assert barred.isdisjoint(listed)
    for measure in listed:
        assert plan_saving([MEASURES[measure]], home).kwh > 0
    assert all(MEASURES[measure].effort != "installer" for measure in lists["easy"])
    if home.in_hardship and ranker == "expected-saving":
        assert not any(MEASURES[m].cost_high for m in listing.highlighted[:3] + lists["easy"])


def test_no_text_advises_under_18_degrees_for_a_room_in_use():
    for language in ("en", "nl"):
        for measure in CATALOGUE.in_language(language).measures:
            if "space-heating" in measure.end_uses:
                text = f"{measure.title} {measure.question} {measure.how} {measure.warning}"
                if any(int(degrees) < 18 for degrees in re.findall(r"(\d+) °C", text)):
                    assert measure.id in (
                        "away-setback",
                        "unused-rooms",
                    )  # for when no one is there


def described(heating="gas-boiler", dwelling="terrace", has=(), **more):
    return own_home(HOMES, HomeAnswers(True, dwelling, "unknown", heating, 3, has, **more))


def test_district_heat_has_its_own_price():
    saving = plan_saving([MEASURES["thermostat-19"]], described("district", prices={"heat": 0.2}))
    assert saving.money == pytest.approx(0.1 * 9000 * 0.7 * 0.9 * 0.2)


def test_solar_power_is_worth_less_when_it_is_exported():
    home = described(use={"electricity": 1000})
    saving = plan_saving([MEASURES["solar-panels"]], home)
    assert (saving.own_use, saving.exported) == pytest.approx((300, 2484))
    assert saving.money == pytest.approx(300 * 0.26 + 2484 * 0.05)
    bulbs = [
        plan_saving([MEASURES["led-bulbs"]], described(has=has)) for has in ((), ("own-panels",))
    ]
    assert bulbs[1].money == pytest.approx(bulbs[0].kwh * (0.7 * 0.26 + 0.3 * 0.05))


def test_only_insulation_costs_more_in_a_larger_house():
    plan = [MEASURES["cavity-wall"], MEASURES["led-bulbs"]]
    assert cost(plan, described(dwelling="detached")) == (2 * 700 + 25, 2 * 1200 + 70)


def test_a_home_that_is_hardly_heated_is_not_told_to_turn_it_down():
    assert offered(described()) >= COOLER
    assert offered(described(use={"gas": 4000})).isdisjoint(COOLER)
