"""The reports of designs with intakes: what they say of the method, and of who left where."""

import re
from dataclasses import replace

import html5lib
import pytest

from tests.support.studies import edited, page_of, population
from webshop.analysis.report import plots
from webshop.analysis.report.attrition import attrition
from webshop.analysis.report.sample import assigned
from webshop.simulation.tables import simulated_tables

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    monkeypatch.setattr(plots, "arm_means", lambda *arguments, **options: "")


def study(name, households, **assumed):
    design = edited(name)
    return simulated_tables(population(design, households=households, **assumed)), design


@pytest.mark.parametrize("households", [1, 40])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("elicitation", ["before any intake", "(used by top-n)", "could be sorted", "each batch"]),
        ("diversity", ["each of 8 measures", "caps the number chosen"]),
        ("choices", ["the intake and the shop once in each", "each of 10 diversified sets"]),
        ("rating-support", ["up to 6 of the same measures again", "when it last did it"]),
    ],
)
def test_the_method_describes_the_intake_and_the_space(name, said, households):
    page = page_of(*study(name, households, drop_out=0))
    method = " ".join(page.select_one("#method").text.split())
    assert all(each in method for each in said) and "On entering the shop" not in method
    assert "not learnt" in method and "not learnt" in page.select("main > .warning")[1].text
    assert not re.search(r"\b(nan|inf|None)\b", page.get_text(" "))
    html5lib.HTMLParser(strict=True).parse(str(page))


def test_a_learnt_space_is_named_with_the_households_that_had_it():
    tables, design = study("diversity", 5, drop_out=0)
    people = tables.participants.assign(space_source=["attributes"] * 2 + ["site"] * 3)
    method = page_of(replace(tables, participants=people), design).select_one("#method").text
    assert "scale for 2 of the households, and learnt from this site's households for 3" in method


@pytest.mark.parametrize("name", ["elicitation", "choices"])
def test_those_who_left_in_an_intake_are_counted_in_its_arm(name):
    tables, design = study(name, 80, drop_out=0.2)
    rows = assigned(tables, design)
    left = attrition(tables, rows, design).by_arm.loc["left_intake"]
    for arm in design.arms:
        unfinished = rows.loc[rows["arm"] == arm.name, "intake_seconds"].isna().sum()
        assert left[arm.name] == (0 if arm.intake == "none" else unfinished)
    assert left.sum() > 0
