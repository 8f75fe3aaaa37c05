"""Single questions, flags and exclusions."""

import pytest

from tests.support.desk import opened, researcher
from tests.support.site import days_later
from webshop.catalogue import builtin_catalogue
from webshop.studies.intake import intake_answers

FIELDS = [
    {"kind": "choice", "name": "pet", "text": "A pet?", "options": ["Cat", "Dog"]},
    {"kind": "number", "name": "rent", "text": "Your rent?", "high": 5000, "low": 100},
    {"kind": "text", "name": "said", "text": "Anything else?"},
    {"kind": "check", "name": "reads", "text": "Choose 2.", "expected": 2},
]
GOOD = {"field-pet": "2", "field-rent": "1.200", "field-said": "Mail a@b.nl", "field-reads": "2"}


def with_fields(design):
    design["steps"][2]["fields"] = FIELDS
    design["steps"][2]["scales"][1] |= {"points": 5, "lowest": "Never"}


def at_the_questionnaire(site, email=""):
    return site.visitor().consent(email, study="s").answer().choose()


def varied(visitor):
    return visitor.every_radio(["3", "5"] * 10)


def test_each_kind_of_question_reaches_the_export(site):
    opened(site, "s", edit=with_fields)
    visitor = at_the_questionnaire(site)
    assert visitor.radio_names[6] == "field-reads"
    assert len(visitor.values("[name=field-reads]")) == 5 and visitor.text.count("Never") == 5
    visitor.submit(varied(visitor) | GOOD)
    tables = site.export("s")
    [row] = tables["participants"]
    assert [row[f"q_{field['name']}"] for field in FIELDS] == [
        "2",
        "1200.0",
        "Mail [address removed]",
        "2",
    ]
    assert (row["perceived_effort_1"], row["perceived_effort_2"]) == ("3", "5")
    assert "1 = Cat; 2 = Dog" in [entry["coding"] for entry in tables["codebook"]]


@pytest.mark.parametrize(
    "bad",
    [
        {"field-pet": "3"},
        {"field-rent": ""},
        {"field-rent": "50"},
        {"field-rent": "inf"},
        {"field-said": "x" * 2001},
    ],
)
def test_a_bad_answer_is_named_and_the_rest_is_kept(local_site, bad):
    opened(local_site, "s", edit=with_fields)
    visitor = at_the_questionnaire(local_site)
    visitor.submit(varied(visitor) | GOOD | bad)
    assert visitor.values(".problems a", "href") == [f"#{name}" for name in bad]
    assert len(visitor.page.select("[checked]")) >= 13


def test_each_flag_marks_only_those_it_is_for_and_rules_exclude(site):
    opened(site, "s", edit=with_fields, analysis={"exclude": ["failed_check"]})
    cases = {
        "": ("ann@example.org", {}),
        "repeated_address": ("ANN@example.org", {}),
        "failed_check": ("", {"field-reads": "3"}),
        "straight_liner": ("", None),
        "speeder": ("", {}),
    }
    for flag, (email, changes) in cases.items():
        visitor = at_the_questionnaire(site, email)
        ratings = visitor.every_radio("4") if changes is None else varied(visitor)
        with days_later(0 if flag == "speeder" else 0.001):
            visitor.submit(ratings | GOOD | (changes or {}))
    rows = site.export("s")["participants"]
    assert ["".join(flag for flag in cases if flag and row[flag] == "1") for row in rows] == list(
        cases
    )
    assert [row["exclusion_reason"] for row in rows] == ["", "", "rule: failed_check", "", ""]
    desk = researcher(site).open("/desk/studies/s/participants?only=flagged")
    assert [cell.text for cell in desk.page.select("th[scope=row]")] == ["5", "4", "3", "2"]
    assert "3: failed_check; excluded" in site.run("participant", "flagged", "s")


def test_excluding_needs_a_reason_and_can_be_undone(site):
    opened(site, "s", analysis={"exclude": ["speeder"]})
    site.visitor().consent(study="s").answer()
    site.visitor().consent(study="s").answer().finish()
    desk = researcher(site).open("/desk/studies/s/participants")

    def state():
        with site.app.app_context():
            learnt_from = len(intake_answers(builtin_catalogue()))
        return [
            (r["excluded"], r["exclusion_reason"]) for r in site.export("s")["participants"]
        ], learnt_from

    assert "Give a reason" in desk.press("exclude").refusal
    assert "Give a reason" in desk.press("include").refusal  # against the rule
    desk.press("include", reason="Timed by hand").open("/desk/studies/s/participants?find=1")
    desk.press("exclude", reason="A colleague")
    assert state() == ([("1", "A colleague"), ("0", "Timed by hand")], 1)
    desk.press("include")
    assert state() == ([("0", ""), ("0", "Timed by hand")], 2)
    desk.open("/desk/studies/s/participants?find=2").press("exclude")
    assert state() == ([("0", ""), ("1", "rule: speeder")], 1)
    assert "no participant 1" in site.run(
        "participant", "exclude", "advice", 1, "--reason", "x", succeeds=False
    )


def test_a_minor_goes_no_further_and_gets_no_mail(site, mailbox, tmp_path):
    steps = [f"--add={name}" for name in ("debriefing", "demographics", "adult-check")]
    site.run("study", "copy", "tailoring", tmp_path / "s.toml", *steps)
    site.run("study", "create", tmp_path / "s.toml", "--open")
    minor = site.visitor().consent("kid@example.org", study="s").answer("2")
    for page in (
        minor,
        minor.open("/s/s/questions"),
        minor.open("/s/s/plan", "POST", {"email": "k@example.org"} | minor.form()[1]),
    ):
        assert "not for you" in page.text
    adult = site.visitor().consent(study="s").answer("1").answer().finish().submit()
    assert adult.open("/s/s/shop").step == "debriefing"  # too late to change the picks
    assert "screened out" in site.run("participant", "include", "s", 1, succeeds=False)
    assert "What this study is about" in adult.text and adult.submit().step == "plan"
    with days_later(40):
        site.run("send-due")
    assert mailbox.messages == []
    rows = site.export("s")["participants"]
    assert [(row["excluded"], row["completed"], row["q_age"]) for row in rows] == [
        ("1", "0", ""),
        ("0", "1", ""),
    ]


def test_calibration_asks_many_and_advises_nothing(site):
    site.run("study", "create", "calibration", "--open")
    visitor = site.visitor().consent(study="calibration")
    assert len(visitor.radio_names) == 40
    assert "We have your answers" in visitor.answer(["yes", "no"] * 20).text
    assert site.export("calibration")["participants"][0]["completed"] == "1"
    desk = researcher(site).open("/desk/studies/calibration")
    assert "1 finished" in desk.text
    assert "Version 2 is learnt from 1" in desk.open("/desk/scale").press("recalibrate").wait().text
    assert "Infit and outfit are 1" in desk.open("/desk/scale").text
