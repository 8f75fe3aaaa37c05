"""Previews and simulated households count nowhere, and say what they are."""

from statistics import fmean

import pytest
from sqlalchemy import func, select

from tests.support.desk import design_file, links, opened, researcher, two_arms
from tests.support.site import days_later
from webshop.designs import BUILTIN, read_design
from webshop.language import say
from webshop.models.database import db
from webshop.models.participants import Household
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.fill import simulate
from webshop.studies.previews import delete_old_previews

TABS = ("", "/design", "/preview", "/recruit", "/participants", "/mail", "/export", "/simulate")


def test_a_preview_shows_its_arm_mail_and_follow_up_and_counts_nowhere(site, mailbox):
    desk = researcher(site)
    before = site.run("study", "list")
    desk.open("/desk/studies/tailoring/preview").press("walk", arm="untailored-descending")
    preview = desk.url
    desk.submit({"consent": "yes", "email": "ann@example.org", "follow_up": "yes"}).answer()
    assert desk.offered[0] == "plug-in-solar" and "Preview" in desk.page.aside.text
    desk.finish("kettle").follow("Mail and follow-up")
    mails = [desk.client.get(source).text for source in desk.values("iframe", "src")]
    assert ["Boil only" in mail for mail in mails] == [True, True]
    assert "Thank you" in desk.follow("Answer the follow-up").answer("done").text

    site.visitor().open("/back").submit({"email": "ann@example.org"})
    with days_later(40):
        site.run("send-due")
    assert (mailbox.messages, site.run("study", "list")) == ([], before)
    assert "nothing to learn" in site.run("scale", "recalibrate", succeeds=False)
    desk.consent().answer()  # the same browser, for real
    with days_later(2), site.app.app_context():
        assert site.visitor().open(preview).status == 410
        delete_old_previews()
    assert site.visitor().open(preview).status == 404
    assert len(site.export()["answers"]) == 13


@pytest.mark.parametrize("name", BUILTIN)
def test_the_ethics_pack_has_every_question_and_mail(local_site, tmp_path, name):
    local_site.run("study", "create", name, "--name", "draft")
    local_site.run("study", "ethics", "draft", "--out", tmp_path / "pack.html")
    pack, design = (tmp_path / "pack.html").read_text("utf-8"), read_design(BUILTIN[name])
    phrases = [
        design.consent.statement,
        *(s.text for scale in design.scales for s in scale.statements),
    ]
    assert all(say(phrase, language) in pack for phrase in phrases for language in ("en", "nl"))
    assert "Is your roof insulated?" in pack and "180 days" in pack
    assert pack.count("<pre") == {"advice": 6, "segments": 6, "calibration": 0}.get(name, 4)
    with local_site.app.app_context():
        assert db.session.scalar(select(func.count(Household.id))) == 0


@pytest.mark.parametrize("name", BUILTIN)
def test_every_design_can_be_simulated_and_says_so_everywhere(site, mailbox, name):
    site.run("study", "create", name, "--name", "draft")
    assert "SIMULATED" in site.run("simulate", "draft", "--households", 12)
    desk = researcher(site)
    for tab in TABS:
        assert "These households are not real" in desk.open(f"/desk/studies/draft{tab}").text
    tables = site.export("draft")
    del tables["measures"], tables["codebook"]
    assert {row["simulated"] for rows in tables.values() for row in rows} == {"1"}
    assert "SIMULATED" in site.run("summary", "draft")
    with days_later(100):
        site.run("send-due")
    assert mailbox.messages == []
    assert "nothing to learn" in site.run("scale", "recalibrate", succeeds=False)


def test_real_and_simulated_households_never_mix(site):
    waiting = site.visitor().open("/s/advice")
    site.visitor().consent().answer()
    assert "has real participants" in site.run("simulate", "tailoring", succeeds=False)
    site.run("simulate", "advice", "--households", 4)
    assert "admits no real" in waiting.submit({"consent": "yes"}).text
    site.run("simulate", "advice", "--discard")
    assert site.visitor().consent(study="advice").step == "home"
    assert [len(site.export(name)["participants"]) for name in ("advice", "tailoring")] == [1, 1]


def test_the_same_seed_gives_the_same_data_on_the_desk_and_by_command(local_site):
    def data(name):
        tables = local_site.export(name)
        return [(row["measure_id"], row["status"]) for row in tables["choices"]]

    local_site.run("study", "create", "tailoring", "--name", "a")
    local_site.run(
        "simulate", "a", "--households", 10, "--seed", 7, "--effect", "tailored:chosen=.5"
    )
    desk = researcher(local_site).open("/desk/studies/tailoring/simulate")
    desk.press(
        "simulate", households="10", seed="7", who="tailored", outcome="chosen", size="0,5"
    ).wait()
    assert data("a") == data("tailoring")
    local_site.run("simulate", "a", "--households", 10, "--seed", 8)
    assert data("a") != data("tailoring")


def test_effects_show_where_they_are_set_and_nowhere_else(local_site):
    local_site.run("study", "create", design_file(local_site, "s", edit=two_arms))
    effects = ["--effect=descending:perceived_effort=1", "--effect=descending:chosen=-0.7"]
    local_site.run("simulate", "s", "--households", 200, "--careless", 0, *effects)
    rows = [row for row in local_site.export("s")["participants"] if row["completed"] == "1"]

    def means(column):
        return [
            fmean(float(r[column]) for r in rows if r["factor_order"] == o)
            for o in ("ascending", "descending")
        ]

    effort, support, chosen = map(
        means, ("perceived_effort_score", "perceived_support_score", "n_chosen")
    )
    # An SD is 0.75 x 7/5 points. The margins are about three standard errors.
    assert effort[1] - effort[0] == pytest.approx(1.05, abs=0.5)
    assert support[1] - support[0] == pytest.approx(0, abs=0.5)
    assert chosen[1] / chosen[0] == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--effect=tailored", "WHO:OUTCOME=SIZE"),
        ("--effect=tall:chosen=1", "'tall' is none of"),
        ("--effect=tailored:joy=1", "'joy' is none of"),
        ("--effect=tailored:chosen=nan", "from -3 to 3"),
        ("--households=0", "1 to 100,000"),
    ],
)
def test_a_bad_assumption_is_named(local_site, option, message):
    assert message in local_site.run("simulate", "tailoring", option, succeeds=False)
    assert "tailoring: open" in local_site.run("study", "list")


def test_a_running_simulation_cannot_be_discarded_and_leaves_the_links_alone(site):
    opened(
        site,
        "s",
        assignment={"method": "link"},
        recruiting={"via": "panel", "completion_code": "C"},
    )
    before, refusals = links(site, "s"), []

    def meanwhile(_done, _total):
        for command in (["simulate", "s", "--discard"], ["study", "delete", "s"]):
            refusals.append(site.run(*command, succeeds=False))

    with site.app.app_context():
        simulate("s", Assumptions(households=1), meanwhile)
    assert ["is running" in each for each in refusals] == [True, True]
    assert links(site, "s") == before
    link = before["tailored-ascending"].replace("[ID]", "SIMULATED1")
    assert "is a simulation" in site.visitor().open(link).text
