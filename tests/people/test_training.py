"""Whom a study's rankers learn from, when, and what the desk and the export say of it."""

import pytest
from sqlalchemy import select

from tests.people.population import MEASURES
from tests.people.visits import create, visit
from tests.support.desk import researcher
from tests.support.site import days_later
from webshop.exports.about import about
from webshop.exports.people_models import people_source
from webshop.jobs.learning import train_people_if_due
from webshop.journey.withdraw import withdraw
from webshop.models.database import db, transaction
from webshop.models.people import PeopleVersion, current_people
from webshop.models.studies import study_named
from webshop.recommenders.people import NEEDS
from webshop.simulation.fill import discard_simulation
from webshop.studies.exclusions import exclude
from webshop.studies.previews import end_preview, start_preview
from webshop.studies.train_people import due_for_training, train_people

ONE, OTHER = MEASURES[10], MEASURES[60]


@pytest.fixture
def few_needed(monkeypatch):
    for ranker, need in NEEDS.items():
        monkeypatch.setitem(NEEDS, ranker, need._replace(households=2))


def taught(name):
    train_people(study := study_named(name))
    return current_people(study).people.households


def begin_simulating(name):
    with transaction():
        study_named(name).simulation_json = '{"assumptions": {}, "own_seed": 1}'


def versions():
    return db.session.scalars(select(PeopleVersion.id).order_by(PeopleVersion.id)).all()


@pytest.mark.slow
def test_every_ranker_learns_what_its_kind_of_household_wants(site, few_needed):
    create(site, "first", "shuffled")
    with site.app.app_context():
        for _ in range(10):
            visit("first", trait=1, opens=[ONE], mood=1, chooses=[ONE])
            visit("first", trait=5, opens=[OTHER], mood=5, chooses=[OTHER])
    for ranker in NEEDS:
        assert "Enough data" in create(site, ranker, ranker)
    with site.app.app_context():
        for ranker in NEEDS:
            low, high = (visit(ranker, trait=level, mood=level) for level in (1, 5))
            assert people_source(low) == "learnt"
            if ranker in ("most-opened", "bpr", "answer-neighbours"):
                assert set(low.order[:2]) == {ONE, OTHER}, ranker
            else:
                assert low.order.index(ONE) < high.order.index(ONE), ranker
                assert high.order.index(OTHER) < low.order.index(OTHER), ranker


def test_only_real_included_households_with_the_same_statements_teach(local_site):
    create(local_site, "ours", "hybrid")
    create(local_site, "same", "shuffled")
    create(local_site, "reworded", "shuffled", statement="I am handy.")
    create(local_site, "made-up", "shuffled")
    with local_site.app.app_context():
        begin_simulating("made-up")
        for name in ("ours", "same", "reworded", "made-up", start_preview("ours", None).name):
            visit(name, opens=[ONE])
        visit("same", opens=[])
        exclude("same", visit("same", opens=[ONE]).participant_id, "a colleague")
        withdraw(visit("same", opens=[ONE]))
        assert taught("ours") == {"bpr": 3, "hybrid": 2}


def test_what_simulated_households_taught_goes_with_them(site, few_needed):
    create(site, "real", "shuffled")
    create(site, "ours", "most-opened")
    with site.app.app_context():
        visit("real", opens=[OTHER])
        [at_opening] = versions()
        begin_simulating("ours")
        assert current_people(study_named("ours")) is None
        for _ in range(2):
            visit("ours", opens=[ONE])
        assert taught("ours") == {"most-opened": 2}
        assert visit("ours").order[0] == ONE
        assert "from 2 SIMULATED households" in about(study_named("ours"))
        preview = start_preview("ours", None)
        assert people_source(visit(preview.name)) == "fallback"
        end_preview(preview)
        discard_simulation("ours")
        assert versions() == [at_opening]
    site.run("study", "delete", "ours")
    with site.app.app_context():
        assert versions() == []


def test_a_frozen_study_and_its_preview_keep_what_it_had_and_a_draft_sees_the_latest(
    local_site, few_needed
):
    create(local_site, "frozen", "most-opened")
    create(local_site, "draft", "most-opened", opened=False)
    with local_site.app.app_context(), days_later(1):
        for _ in range(2):
            visit("frozen", opens=[ONE])
        assert due_for_training() == []
        assert people_source(visit(start_preview("frozen", None).name)) == "fallback"
        assert visit(start_preview("draft", None).name).order[0] == ONE
    assert "keeps its models" in local_site.run("study", "train", "frozen", succeeds=False)
    assert "when it opens" in local_site.run("study", "train", "draft", succeeds=False)
    assert "Enough data" in local_site.run("study", "open", "draft")


def test_a_version_stays_while_a_list_was_made_from_it(local_site, few_needed):
    create(local_site, "ours", "most-opened", follows_latest_scale=True)
    create(local_site, "other", "shuffled")
    with local_site.app.app_context():
        first = visit("ours", opens=[ONE])
        for _ in range(4):
            visit("other", opens=[ONE])
            taught("ours")
        taught("ours")
        assert versions() == [first.people_id, 4, 5]
        assert (people_source(first), people_source(visit("ours"))) == ("fallback", "learnt")
        assert "learnt for 1 of 2 lists, from 5 households" in about(study_named("ours"))


@pytest.mark.slow
def test_the_scheduler_trains_when_there_is_new_evidence_and_a_backup_carries_it(local_site):
    site = local_site
    create(site, "ours", "most-opened", follows_latest_scale=True)
    with site.app.app_context():
        with days_later(1):
            assert due_for_training() == []
        for _ in range(NEEDS["most-opened"].households):
            visit("ours", opens=[ONE])
        assert due_for_training() == [], "it was trained a moment ago"
    with days_later(14):
        train_people_if_due(site.app, site.settings)
        with site.app.app_context():
            assert due_for_training() == []
    site.run("backup", file := site.settings.instance.parent / "site.backup")
    restored = site.with_settings(instance=site.settings.instance.parent / "restored")
    restored.run("restore", file)
    with restored.app.app_context():
        assert visit("ours").order[0] == ONE


def test_before_opening_the_desk_and_the_commands_say_what_is_lacking(local_site):
    create(local_site, "other", "shuffled")
    with local_site.app.app_context():
        visit("other", opens=[ONE])
    created = create(local_site, "ours", "bpr", "mood", "shuffled", opened=False)
    desk = researcher(local_site).open("/desk/studies/ours")
    for said in (
        created,
        local_site.run("study", "models", "ours"),
        desk.page.find(id="people").text,
    ):
        assert "needs 100 households that opened a measure while browsing, and has 1." in said
        assert "'segments' collects" in said and "'mood' collects" in said
        assert "shuffled" not in said
    assert not desk.page.select("[value=train]")


@pytest.mark.slow
def test_the_desk_trains_an_open_study_on_request(local_site):
    create(local_site, "ours", "bpr", follows_latest_scale=True)
    with local_site.app.app_context():
        visit("ours", opens=[ONE])
    desk = researcher(local_site).open("/desk/studies/ours")
    assert "and has 0." in desk.page.find(id="people").text
    assert "and has 1." in desk.press("train").wait().page.text
    assert "and has 1." in desk.open("/desk/studies/ours").page.find(id="people").text
