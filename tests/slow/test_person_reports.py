"""The reports and plans of the designs that know the person."""

import re

import html5lib
import pytest

from tests.support.studies import KNOWING, edited, page_of, population
from webshop.analysis.report import plots, thresholds
from webshop.simulation.planning import power
from webshop.simulation.tables import simulated_tables

pytestmark = pytest.mark.slow
METHOD = {
    "segments": ["looked around", "14 days later", "Each category had a row", "fell back on"],
    "personality": ["once for all arms", "through the shop once", "ordered them by variety"],
    "neighbours": ["fell back on"],
    "serendipity": ["whether they knew it", "Mann–Whitney tests"],
    "together": ["household, as a whole,", "the household is the unit of analysis"],
    "mood": ["gave their mood", "On reaching the suggestions"],
}


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(plots, "arm_means", lambda *arguments, **options: "")
    monkeypatch.setattr(thresholds, "JACKKNIFE_UP_TO", 0)
    monkeypatch.setattr(power, "SHOPS", (1,))
    monkeypatch.setattr(power, "FEWEST_IN_POOL", 200)


def report(name, households, **assumed):
    design = edited(name)
    people = population(design, KNOWING[name], households=households, **assumed)
    page = page_of(simulated_tables(people), design)
    assert not re.search(r"\b(nan|inf|None)\b", page.get_text(" "))
    html5lib.HTMLParser(strict=True).parse(str(page))
    return page


@pytest.mark.parametrize("name", METHOD)
def test_every_section_has_a_result_and_the_method_has_the_steps(name):
    page = report(name, 200)
    method = " ".join(page.select_one("#method").text.split())
    assert [each for each in METHOD[name] if each not in method] == []
    assert [each.text for each in page.select(".none")] == []


@pytest.mark.parametrize("name", METHOD)
@pytest.mark.parametrize(("households", "drop_out"), [(1, 1), (1, 0), (12, 0.2)])
def test_a_study_that_has_hardly_begun_says_why_it_has_no_result(name, households, drop_out):
    assert report(name, households, drop_out=drop_out).select("#outcomes .none")


def test_five_moderators_share_a_table_and_only_a_clear_one_has_a_figure():
    section = report("personality", 300).select_one("#moderation")
    assert len(section.table.select("tbody tr")) == 5 and len(section("img")) == 1
    assert [each.text for each in section("h3")] == ["Conscientiousness"]


@pytest.mark.parametrize(
    ("name", "effect", "said"),
    [
        ("segments", "survey:perceived_personalisation=1", "falls back on the order of bpr"),
        ("serendipity", "walk:liking=1", "arms in serendipity"),
        ("mood", "with-mood:liking=0.5", "arms in the valence of the suggestions"),
        ("together", "average:choice_satisfaction=0.7", "Sizes count households, not people"),
    ],
)
def test_the_primary_outcome_can_be_planned_for(local_site, name, effect, said):
    local_site.run("study", "create", name)
    plan = " ".join(local_site.run("power", name, f"--effect={effect}").split())
    assert re.search(r"About \d+ households must consent", plan) and said in plan
    assert "the one test of the primary outcome" in plan
