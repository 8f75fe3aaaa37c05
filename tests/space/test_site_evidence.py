"""What the site's households teach the latent space."""

import re

from msgspec.structs import replace

from tests.space.population import CATALOGUE
from tests.support.advice import advised, top
from tests.support.desk import opened
from tests.support.preferences import in_arm, pick_first, rate, subjects
from webshop.studies.site_evidence import site_evidence
from webshop.studies.versions import site_catalogue


def rows(site, part="said", catalogue=None):
    with site.app.app_context():
        found = getattr(site_evidence(catalogue or site_catalogue()), part)
    return [
        {item: bool(yes[n]) for n, item in enumerate(found.items) if asked[n]}
        for asked, yes in zip(found.asked, found.yes, strict=True)
    ]


def asked(visitor):
    return [name.removeprefix("answer-") for name in visitor.radio_names]


def test_answers_and_the_shop_give_one_row_in_which_unasked_is_never_no(site):
    visitor = site.visitor().consent()
    does, inapplicable, wanted, *others = asked(visitor)
    visitor.answer(["yes", "na", *["no"] * 11])
    answers = {does: True, wanted: False} | dict.fromkeys(others, False)
    seen, added, done, unwanted = [m for m in visitor.offered if m not in answers][:4]
    visitor.report([("view", seen, 1), ("view", added, 1), ("not_for_me", unwanted, 1)])
    assert rows(site) == [answers | {unwanted: False}], "it has passed over nothing yet"

    visitor.choose(added, wanted, already=[done])
    [row] = rows(site)
    assert row == answers | {wanted: True, added: True, done: True, seen: False, unwanted: False}
    assert inapplicable not in row
    assert rows(site, "answers") == [answers]


def test_ratings_outweigh_an_answer_of_no_and_the_shop_outweighs_ratings(site):
    visitor = in_arm(site, "rating-support", "unaided")
    [expected] = rows(site)
    for rating in "53124" * 3:
        [measure] = subjects(visitor)
        expected |= {measure: rating > "3"} if rating != "3" else {}
        rate(visitor, rating)
    assert rows(site) == [expected]
    liked = next(m for m in visitor.answer("4").offered if expected.get(m))
    visitor.report([("not_for_me", liked, 1)])
    assert rows(site) == [expected | {liked: False}]


def test_a_measure_that_was_ever_picked_is_yes_and_the_others_shown_are_no(site):
    visitor = in_arm(site, "choices", "choice")
    [expected], picked = rows(site), []
    for _ in range(4):
        expected |= dict.fromkeys(subjects(visitor), False)
        picked.append(subjects(visitor)[0])
        pick_first(visitor)
    assert rows(site) == [expected | dict.fromkeys(picked, True)]


def test_a_household_in_two_studies_is_one_row_and_what_it_does_stands(local_site):
    opened(local_site, "all", "calibration", steps=[{"kind": "questions", "count": 79}])
    local_site.visitor().consent().answer("no").consent(study="all").answer("yes")
    [row] = rows(local_site)
    assert list(row.values()) == [True] * 79


def test_adaptive_answers_do_not_count_though_that_shop_does(local_site):
    visitor = advised(local_site)
    assert rows(local_site) == []
    visitor.choose(chosen := top(visitor)[0])
    assert (rows(local_site), rows(local_site, "answers")) == ([{chosen: True}], [{}])


def test_an_answer_does_not_count_for_a_reworded_or_removed_measure(local_site):
    visitor = local_site.visitor().consent()
    reworded, removed, *others = asked(visitor)
    visitor.answer()
    measures = tuple(
        replace(measure, question="Really?") if measure.id == reworded else measure
        for measure in CATALOGUE.measures
        if measure.id != removed
    )
    edited = replace(CATALOGUE, measures=measures)
    assert rows(local_site, catalogue=edited) == [dict.fromkeys(others, False)]


def test_simulated_preview_and_excluded_households_teach_nothing(site):
    site.run("study", "create", "choices")
    site.run("simulate", "choices", "--households", 2)
    preview = re.search(r"/s/(preview-\w+)", site.run("study", "preview", "tailoring"))[1]
    assert site.visitor().consent(study=preview).answer().step == "shop"
    site.visitor().consent().answer()
    assert len(rows(site)) == 1
    number = site.participant()["participant_id"]
    site.run("participant", "exclude", "tailoring", number, "--reason", "A colleague")
    assert rows(site) == []
    assert "0 households of this site" in site.run("space", "train", succeeds=False)
