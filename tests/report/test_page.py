"""The report as a whole, on good data and on poor."""

import re
from dataclasses import replace

import html5lib
import pytest
from bs4 import BeautifulSoup

from tests.support.desk import design_file, opened, researcher, two_arms
from tests.support.site import Site
from tests.support.studies import ORIGINAL, excluding_the_careless, page_of, simulated
from webshop.analysis.report import plots, variables
from webshop.settings import Settings

SECTIONS = ["method", "people", "outcomes", "carried_out", "checks", "questionnaire", "model"]


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    site = Site(Settings(instance=tmp_path_factory.mktemp("report") / "instance"))
    return site, *simulated(site, "pilot", 130, ORIGINAL, edit=excluding_the_careless)


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(plots, "arm_means", lambda *arguments, **options: "")


def without_numbers(page):
    """The sections that say why they have none."""
    assert not re.search(r"\b(nan|inf|None)\b", page.get_text(" "))
    return {each["id"] for each in page("section") if each.select(".none")}


def changed(tables, change):
    return replace(tables, participants=change(tables.participants))


def test_the_command_writes_one_valid_page_that_needs_nothing_else(pilot, tmp_path):
    site, tables, _ = pilot
    site.run("analyse", "pilot", "--out", tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text("utf-8")
    html5lib.HTMLParser(strict=True).parse(text)
    page = BeautifulSoup(text, "lxml")
    assert [each["id"] for each in page("section")] == SECTIONS and not without_numbers(page)
    assert len(page("img")) == 12 and all(each["src"].startswith("data:") for each in page("img"))
    assert not page("script") and not page("link")
    assert all("imulated" in each.text for each in page.select("figcaption, .caption"))
    assert all("SIMULATED" in each.text for each in page("blockquote"))
    method = page.select_one("#method").text
    assert "scale was provisional" in method and "not validated" in method
    assert "Higher perceived effort went with lower perceived support" in page.text
    people = tables.participants
    analysed = (people["arm"].notna() & (people["excluded"] == 0)).sum()
    assert f"Of 130 households that consented, {analysed} are analysed" in page.text
    assert "made the report" in site.run("log")


@pytest.mark.parametrize(
    ("change", "sections", "why"),
    [
        (
            lambda p: p[p["arm"] != "tailored-ascending"],
            {"outcomes", "carried_out", "checks", "model"},
            "No one in tailored-ascending",
        ),
        (
            lambda p: p.assign(perceived_effort_2=4),
            {"questionnaire", "model"},
            "perceived_effort_2",
        ),
        (lambda p: p.assign(clicks=None), {"outcomes"}, "No one has this outcome"),
        (
            lambda p: p.assign(follow_up_answered_at=None),
            {"outcomes", "carried_out"},
            "No one has answered the follow-up",
        ),
    ],
)
def test_a_section_without_a_result_says_why_and_the_rest_appears(
    pilot, undrawn, change, sections, why
):
    page = page_of(changed(pilot[1], change), pilot[2])
    assert without_numbers(page) == sections
    assert why in " ".join(each.text for each in page.select(".none"))
    assert page.select("#people table")


@pytest.mark.parametrize("people", [0, 1, 2, 7, 19, 26, 33, 60])
def test_too_few_people_never_give_an_error_or_a_nan(pilot, undrawn, people):
    _, tables, design = pilot
    few = {name: t[t["participant_id"] <= people] for name, t in vars(tables).items()}
    page = page_of(replace(tables, **few), design)
    assert "model" in without_numbers(page)
    assert not page.select("#model :is(table, figure, blockquote)")


@pytest.mark.parametrize(
    ("model", "why"),
    [
        ("f =~ perceived_effort_1 + perceived_effort_2", "identified"),
        ("n_chosen ~ <b>", "<"),
        ("n_chosen ~ shoe_size", "has no shoe_size"),
        ("n_chosen ~ device", "device"),
    ],
)
def test_a_model_that_cannot_be_fitted_spoils_nothing_else(pilot, undrawn, model, why):
    page = page_of(*pilot[1:], model)
    assert without_numbers(page) == {"model"} and why in page.select_one("#model .none").text
    assert "Exploratory" in page.text and not page.select("#model b")


@pytest.mark.parametrize(
    ("study", "sections"),
    [("tailoring", SECTIONS), ("advice", SECTIONS[:5]), ("calibration", SECTIONS[:3])],
)
def test_every_built_in_design_has_a_report_before_anyone_comes(site, tmp_path, study, sections):
    opened(site, "new", study)
    site.run("analyse", "new", "--out", tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "lxml")
    assert [each["id"] for each in page("section")] == sections
    assert "outcomes" in without_numbers(page) and "still open" in page.text


def test_uneven_drop_out_shows_even_if_some_arms_lost_no_one(pilot, undrawn):
    def uneven(people):
        ascending = people["arm"].str.contains("ascending", na=False)
        return people.assign(completed=(ascending | (people["participant_id"] % 2 == 0)) * 1)

    page = page_of(changed(pilot[1], uneven), pilot[2])
    assert "The arms differed in finishing" in page.select_one("#people").text


def test_no_level_can_take_a_columns_name(pilot):
    assert {name for name in pilot[1].trials if "_" not in name} <= set(variables.COLUMNS)


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("n_chosen ~ Tailord", "Is tailored meant?"),
        ("n_chosen ~ tailored*descending", "would only be a label"),
        ("n_chosen ~ tailored:descending", "tailored_x_descending"),
        ("n_chosen ~ tailored-ascending", "_ in place of -"),
        ("perceived_effort ~ tailored", "perceived_effort_score"),
        ("tailored ~ ability", "it was assigned"),
        ("model <- 'n_chosen ~ ability'", "between the quotes"),
    ],
)
def test_a_mistyped_model_is_refused_at_once_with_advice(pilot, tmp_path, model, advice):
    (tmp_path / "model").write_text(model)
    assert advice in pilot[0].run("analyse", "pilot", "--model", tmp_path / "model", succeeds=False)


def test_an_edit_that_breaks_the_designs_model_shows_before_it_is_frozen(local_site):
    desk = researcher(local_site)
    local_site.run("study", "create", "tailoring", "--name", "pilot")
    assert "does not fit" not in desk.open("/desk/studies/pilot/design").text
    assert "has no perceived_effort_1" in desk.edit({"steps.2.scales.0.name": "effort"}).text
    assert "does not fit" in desk.open("/desk/studies/pilot").text
    file = design_file(local_site, "two", edit=two_arms)
    assert "has no tailored" in local_site.run("study", "create", file)


def test_the_desk_makes_it_with_one_button(pilot):
    desk = researcher(pilot[0]).open("/desk/studies/pilot/results")
    assert "<~" in desk.press("analyse", model="f <~ a + b").refusal
    job = desk.open("/desk/studies/pilot/results").press("analyse").wait()
    shown, saved = (job.client.get(link) for link in job.values("a[href*='/result']", "href")[-2:])
    assert "Exploratory" not in shown.text and "structural model gave" in shown.text
    assert saved.text == shown.text and "attachment" in saved.headers["Content-Disposition"]
