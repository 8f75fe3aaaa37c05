from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from uuid import uuid4

import numpy as np
import pytest
from sqlalchemy import insert, select, update

from tests.learning import households as sim
from tests.support.programs import wait_for
from tests.support.site import days_later
from webshop.designs import BUILTIN
from webshop.jobs import learning
from webshop.jobs.scheduler import start_scheduler
from webshop.models.database import db, insert_row, now, transaction
from webshop.models.participants import Household, Participant, Trial
from webshop.models.records import Answer, Event, FollowUp
from webshop.models.studies import all_studies, study_named
from webshop.studies.attempts import claim_if_due, last_attempt
from webshop.studies.fitting import learn_screened
from webshop.studies.intake import intake_answers
from webshop.studies.lifecycle import close_study

IDS = list(sim.CATALOGUE.by_id)
REAL = sim.honest(50, sim.START, np.random.default_rng(0))
UNATTENDED = ("scale", "recalibrate", "--unattended")
EARLIER_STEP = """[[steps]]
kind = "questionnaire"
name = "before"
title = "First"
scales = [{ name = "mood", statements = [{ text = "I am well." }] }]

[[steps]]"""


def open_learning(site):
    """As the only open study that keeps learning."""
    with site.app.app_context():
        for study in all_studies():
            if study.design.keeps_learning:
                close_study(study.name)
    design = BUILTIN["tailoring"].read_text().replace("[[steps]]", EARLIER_STEP, 1)
    path = site.settings.instance.parent / "learning.toml"
    path.write_text(design.replace("scale = false", "scale = true\nkeeps_learning = true"))
    site.run("study", "create", path, "--open")


def arrive(site, table, study="learning", seconds=60, simulated=False):
    with site.app.app_context(), transaction():
        joined, at = study_named(study), now()
        trials = [
            Trial(
                participant=Participant(
                    study=joined,
                    household_id=insert_row(Household),
                    number=number,
                    browser_key=uuid4().hex,
                    simulated=simulated,
                    consent_version="v1",
                    consented_at=at - timedelta(seconds=seconds),
                ),
                scale_id=joined.scale_id,
                questions=[],
                answered_at=at,
            )
            for number in range(len(table))
        ]
        db.session.add_all(trials)
        db.session.flush()
        answers = [
            {"trial_id": trial.id, "measure_id": IDS[i], "position": n, "answer": bool(row[i])}
            for trial, row in zip(trials, table, strict=True)
            for n, i in enumerate(np.flatnonzero(~np.isnan(row)), 1)
        ]
        db.session.execute(insert(Answer), answers)
        return [trial.id for trial in trials]


def kept(table):
    intake = sim.intake(table)
    return learn_screened(sim.BASE, intake, intake.in_learning_design).kept.sum()


def claims(site):
    with site.app.app_context():
        return claim_if_due()


def test_the_clock_starts_when_the_step_before_the_questions_ends(site):
    open_learning(site)
    trials = arrive(site, REAL[:3])
    arrive(site, REAL[:1], seconds=6)
    with site.app.app_context(), transaction():
        for trial, seconds in zip(trials, (5, 30), strict=False):
            at = db.session.get(Trial, trial).answered_at
            for number, (step, ago) in enumerate([("before", seconds), ("questions", 0)]):
                when = {"at": at - timedelta(seconds=ago), "step": step, "kind": "complete"}
                db.session.add(Event(trial_id=trial, page="", number=number, **when))
        assert intake_answers(sim.CATALOGUE).hurried.tolist() == [True, False, False, True]


def test_by_hand_only_learning_designs_are_screened_and_unattended_all_are(site):
    open_learning(site)
    scripted = sim.careless("all yes", 25)
    arrive(site, REAL, study="tailoring")
    arrive(site, scripted, study="tailoring")
    arrive(site, scripted)
    arrive(site, REAL[:5], seconds=2)
    assert "75 household(s) and version 1, leaving out 30 " in site.run("scale", "recalibrate")
    count = kept(np.vstack([REAL, scripted, scripted]))
    assert 40 <= count <= 50
    origin = f"{count} household(s) and version 1, leaving out {105 - count} "
    assert origin in site.run(*UNATTENDED)
    assert "no new answers since version 3" in site.run(*UNATTENDED)


def test_a_refusal_keeps_the_version_and_is_listed_until_one_passes(site):
    open_learning(site)
    arrive(site, REAL[:25], seconds=1)
    assert "present version stays" in site.run(*UNATTENDED, succeeds=False)
    version, refusal = site.run("scale", "list").splitlines()
    assert version.startswith("1: starting values")
    assert refusal.endswith("because every household answered too fast or carelessly.")
    arrive(site, REAL)
    site.run(*UNATTENDED)
    assert "refused" not in site.run("scale", "list")


def test_a_scale_that_fails_a_check_can_be_made_only_by_hand(local_site):
    arrive(local_site, sim.honest(300, sim.START, np.random.default_rng(1), sd=0), "tailoring")
    assert "SD of ability would be" in local_site.run(*UNATTENDED, succeeds=False)
    assert "SD of ability would be" in local_site.run("scale", "list")
    assert "Scale version 2" in local_site.run("scale", "recalibrate")
    assert "refused" not in local_site.run("scale", "list")


def test_it_is_due_after_25_real_households_or_follow_ups_and_an_hour(site):
    open_learning(site)
    trials = arrive(site, REAL[:24])
    simulated = arrive(site, REAL[:25], simulated=True)
    assert not claims(site)
    trials += arrive(site, REAL[24:25], study="tailoring")
    site.run("study", "close", "learning")
    assert not claims(site)
    site.run("study", "open", "learning")
    assert [claims(site), claims(site)] == [True, False]
    with days_later(1):
        assert claims(site)  # the first claim came to nothing, as after a crash
        site.run(*UNATTENDED)
    with days_later(2):
        with site.app.app_context(), transaction():
            db.session.add_all(FollowUp(trial_id=t, answered_at=now()) for t in simulated)
            db.session.add_all(FollowUp(trial_id=t) for t in trials)
        assert not claims(site)
        with site.app.app_context(), transaction():
            db.session.execute(update(FollowUp).values(answered_at=now()))
        assert claims(site)


def test_of_four_workers_one_claims_it(site):
    open_learning(site)
    arrive(site, REAL[:25])
    together = Barrier(4)

    def worker(_):
        with site.app.app_context():
            db.session.execute(select(1))  # connected, so that they really do race
            together.wait()
            return claim_if_due()

    for day in range(3):  # the first claim adds the row, and later ones change it
        with days_later(day), ThreadPoolExecutor(4) as pool:
            assert sum(pool.map(worker, range(4))) == 1


def test_the_scheduler_recalibrates_in_a_subprocess(site):
    open_learning(site)
    arrive(site, REAL)

    def noted():
        with site.app.app_context():
            return last_attempt().seen.participant_id

    scheduler = start_scheduler(site.app, site.settings)
    try:
        wait_for(noted)
    finally:
        scheduler.shutdown()
    latest = site.run("scale", "list").splitlines()[-1]
    assert latest.startswith(f"2: learnt from {kept(REAL)} household(s)")
    assert latest.endswith("learning")


@pytest.mark.parametrize(
    ("limit", "logged"), [(60, "stays, because every household"), (0.01, "timed out")]
)
def test_a_refusal_or_a_hang_is_logged(local_site, caplog, monkeypatch, limit, logged):
    monkeypatch.setattr(learning, "TIME_LIMIT", timedelta(seconds=limit))
    open_learning(local_site)
    arrive(local_site, REAL[:25], seconds=1)
    learning.recalibrate_if_due(local_site.app, local_site.settings)
    assert logged in caplog.text
