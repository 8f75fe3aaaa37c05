"""The built-in catalogue keeps the promises that docs/reference/catalogue.md makes about it."""

import csv
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import get_args

import pytest
from lucide.jinja import lucide
from scipy.integrate import fixed_quad
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.measures import Category, Measure
from webshop.catalogue.savings import plan_saving

ROOT = Path(__file__).parents[2]
TABLE = ROOT / "webshop/catalogue/data/measures.csv"
MANUAL = ROOT / "docs/reference/catalogue.md"
CATALOGUE = builtin_catalogue()
MEASURES = CATALOGUE.measures
HOME = CATALOGUE.reference_home
HOUSEHOLD_TEXT = ("title", "question", "why", "how", "warning", "saving_basis", "cost_basis")

every_measure = pytest.mark.parametrize("measure", MEASURES, ids=lambda measure: measure.id)


def cells():
    with TABLE.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_table_opens_cleanly_in_a_spreadsheet():
    assert TABLE.read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = cells()
    assert tuple(header) == Measure.__struct_fields__
    for row in rows:
        assert len(row) == len(header)
        for cell in row:
            assert not re.search(r"[\r\n]", cell)
            assert not cell.startswith(tuple("=+-@")) or re.fullmatch(r"-\d+\.\d+", cell)


def test_the_manual_describes_every_column():
    manual = MANUAL.read_text("utf-8")
    assert [column for column in cells()[0] if f"`{column}`" not in manual] == []


@pytest.mark.parametrize("column", ["id", "title", "question", "icon", "difficulty"])
def test_there_are_79_distinct_measures(column):
    assert len(MEASURES) == len({getattr(measure, column) for measure in MEASURES}) == 79


def test_every_category_has_at_least_four():
    counts = Counter(measure.category for measure in MEASURES)
    assert min(counts[category] for category in get_args(Category)) >= 4


def test_tenants_have_plenty_to_choose_from():
    assert sum(measure.tenants == "yes" for measure in MEASURES) >= 50


def test_the_scale_runs_from_nearly_everyone_to_almost_no_one_without_gaps():
    assert MEASURES[0].adoption_percent >= 95
    assert MEASURES[-1].adoption_percent <= 2
    for easier, harder in pairwise(MEASURES):
        assert 0 < harder.difficulty - easier.difficulty <= 0.3, harder.id


def test_every_group_of_alternatives_has_at_least_two():
    groups = Counter(measure.alternatives for measure in MEASURES if measure.alternatives)
    assert min(groups.values()) >= 2


def test_no_plan_saves_more_than_the_home_uses_except_by_generating():
    plan = [measure for measure in MEASURES if not measure.generates_kwh]
    assert plan_saving(plan, HOME).kwh < sum(use.kwh for use in HOME.homes.end_uses.values())


def test_every_end_use_has_a_known_carrier_and_a_basis():
    for name, use in HOME.homes.end_uses.items():
        assert use.carrier in HOME.homes.carriers, name
        assert use.kwh > 0 and use.label and use.basis, name


@every_measure
def test_difficulty_follows_from_the_adoption_rate(measure):
    def excess(difficulty):
        share, _ = fixed_quad(lambda x: norm.pdf(x) * expit(x - difficulty), -8, 8, n=100)
        return share - measure.adoption_percent / 100

    assert measure.difficulty == pytest.approx(brentq(excess, -8, 8, xtol=1e-3), abs=0.02)


@every_measure
def test_difficulty_says_where_it_comes_from(measure):
    if measure.difficulty_basis.startswith("Published rate: "):
        assert re.search(r"(Netherlands|US), 20\d\d", measure.difficulty_basis)
        assert measure.difficulty_sd < 1
    else:
        assert measure.difficulty_basis.startswith("Model-labelled estimate: ")
        assert measure.difficulty_sd >= 1


@every_measure
def test_the_calculation_gives_the_saving(measure):
    assert re.fullmatch(r"[\d. ()+*/-]+", measure.saving_calculation)
    calculated = eval(measure.saving_calculation)
    assert calculated == pytest.approx(plan_saving([measure], HOME).kwh, rel=0.03)


@every_measure
def test_it_saves_energy_money_and_co2(measure):
    saving = plan_saving([measure], HOME)
    assert min(saving.kwh, saving.money, saving.co2) > 0


@every_measure
def test_the_cost_is_a_range_in_whole_euros(measure):
    assert measure.cost_low <= measure.cost_high
    assert measure.cost_low % 1 == measure.cost_high % 1 == 0
    assert measure.cost_low > 0 or measure.effort != "installer"


@every_measure
def test_the_card_is_complete_short_and_free_of_jargon(measure):
    assert "<svg" in lucide(measure.icon)
    assert len(measure.title) <= 45
    assert measure.question.endswith("?") and len(measure.question) <= 70
    for column in HOUSEHOLD_TEXT:
        text = getattr(measure, column)
        assert text or column == "warning"
        assert not re.search(r"\b(logits?|ability|arms?)\b", text, re.IGNORECASE)


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ("18 °C", "thermostat-19 jumper-first heating-down-early"),
        ("60 °C or more", "boiler-flow-60 boiler-eco-mode heat-pump heat-pump-water-heater"),
        ("legionella", "solar-water-heater shower-heat-recovery lag-pipes"),
        ("vents open", "windows-shut draught-strips seal-pipe-gaps letterbox-brush"),
        ("carbon monoxide", "draught-strips seal-pipe-gaps condensing-boiler"),
        ("certified", "condensing-boiler hybrid-heat-pump heat-pump induction-hob"),
        ("electric", "solar-panels plug-in-solar induction-hob"),
        ("asbestos", "roof-insulation floor-insulation lag-pipes solar-panels"),
    ],
)
def test_risky_measures_carry_their_warning(words, ids):
    assert [name for name in ids.split() if words not in CATALOGUE.by_id[name].warning] == []
