import re

import pytest

from webshop import wording
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.savings import plan_saving

CATALOGUE = builtin_catalogue()
ASCENDING = [m.id for m in sorted(CATALOGUE.measures, key=lambda m: m.difficulty)]
MIXED = ["yes", "no", "na", "no"] * 3 + ["yes"]


def one_in_each_arm(site, answers):
    visitors = [site.visitor().consent().answer(answers) for _ in range(4)]
    rows = site.export()["participants"]
    return {row["arm"]: (visitor, row) for visitor, row in zip(visitors, rows, strict=True)}


def test_each_arm_lists_all_79_in_its_order_and_opens_in_its_place(local_site):
    arms = one_in_each_arm(local_site, "no")
    assert len(arms) == 4
    for arm, (visitor, row) in arms.items():
        tailoring, direction = arm.split("-")
        ascending = direction == "ascending"
        assert visitor.offered == (ASCENDING if ascending else ASCENDING[::-1])
        assert ("Most popular" if ascending else "Most difficult") in visitor.page.header.text
        assert visitor.url == "/s/tailoring/shop#start"
        assert "tailored" not in visitor.response.text
        opening = visitor.page.find(id="start").find_next_siblings("li")[:3]
        assert [card["data-measure"] for card in opening] == visitor.highlighted
        if tailoring == "untailored":
            assert visitor.highlighted == visitor.offered[:3]
        else:
            ability = float(row["ability"])
            nearest = sorted(ASCENDING, key=lambda m: abs(CATALOGUE.by_id[m].difficulty - ability))
            assert set(visitor.highlighted) == set(nearest[:3])


def test_arms_have_the_same_words_and_pictures(local_site):
    def content(visitor):
        for rank in visitor.page.select(".rank, [name=csrf_token]"):
            rank.decompose()
        items = [item.extract().decode_contents() for item in visitor.page.select(".shelf > li")]
        return sorted(items), str(visitor.page.main).split()

    first, *others = [content(v) for v, _ in one_in_each_arm(local_site, "no").values()]
    assert others == [first] * 3


def test_every_arm_skips_what_is_done_or_does_not_apply(local_site):
    arms = one_in_each_arm(local_site, MIXED)
    answers = local_site.export()["answers"]
    for visitor, row in arms.values():
        own = [each for each in answers if each["participant_id"] == row["participant_id"]]
        skipped = {each["measure_id"] for each in own if each["answer"] != "0"}
        assert len(skipped) == len(visitor.page.select(".skipped")) == 7
        assert set(visitor.offered) == set(ASCENDING) - skipped
        assert visitor.values("[name=already]") == visitor.offered
        assert len(visitor.highlighted) == 3


def test_cards_say_when_a_landlord_must_agree(local_site):
    for card in local_site.visitor().consent().answer().page.select("[data-measure]"):
        tenants = CATALOGUE.by_id[card["data-measure"]].tenants
        assert ("Renting?" in card.text) == (tenants != "yes")


def test_the_form_alone_stores_and_logs_picks(site):
    visitor = site.visitor().consent().answer()
    offered = visitor.offered
    visitor.choose(offered[4], offered[9], already=[offered[1]])
    tables = site.export()
    assert {(c["measure_id"], c["position"]) for c in tables["choices"]} == {
        (offered[4], "5"),
        (offered[9], "10"),
    }
    events = [(e["kind"], e["position"], e["source"]) for e in tables["events"] if e["position"]]
    assert events == [("already", "2", "form"), ("add", "5", "form"), ("add", "10", "form")]


def test_going_back_to_the_shop_shows_the_picks_and_can_change_them(site):
    visitor = site.visitor().consent().answer()
    kept, dropped, added = visitor.offered[:3]
    visitor.choose(kept, dropped)
    visitor.open(visitor.page.find("a", string="Change my measures")["href"])
    assert visitor.url.endswith(f"#m-{dropped}")
    assert visitor.values("[name=add][checked]") == [kept, dropped]
    assert visitor.choose(kept, added).step == "experience"
    tables = site.export()
    assert {row["measure_id"] for row in tables["choices"]} == {kept, added}
    assert [e["measure_id"] for e in tables["events"] if e["kind"] == "remove"] == [dropped]


def test_a_stale_form_keeps_picks_that_it_never_showed(site):
    visitor = site.visitor().consent().answer()
    elsewhere, here = visitor.offered[:2]
    visitor.report([("add", elsewhere, 0)])
    visitor.choose(here)
    tables = site.export()
    assert {row["measure_id"] for row in tables["choices"]} == {elsewhere, here}
    assert "remove" not in {event["kind"] for event in tables["events"]}


def test_a_card_ticked_both_ways_is_queried_and_the_rest_is_kept(local_site):
    visitor = local_site.visitor().consent().answer()
    both, other = visitor.offered[:2]
    visitor.choose(both, other, already=[both])
    assert visitor.status == 400
    assert [CATALOGUE.by_id[both].title in problem for problem in visitor.problems] == [True]
    assert visitor.values("[name=add][checked]") == [both, other]


def test_a_batch_saves_picks_and_answers_with_a_total_that_counts_overlap_once(site):
    visitor = site.visitor().consent().answer()
    picks = [m for m in CATALOGUE.measures if "space-heating" in m.end_uses and m.share > 0.05]
    reply = visitor.report([("add", measure.id, 0) for measure in picks]).json["total"]
    together = plan_saving(picks, CATALOGUE.reference_home).money
    assert together < sum(
        plan_saving([measure], CATALOGUE.reference_home).money for measure in picks
    )
    assert wording.money(together, CATALOGUE.homes) in reply
    assert re.search("kWh and .* kg of CO₂, for a typical home", reply)
    assert set(visitor.open("/").values("[name=add][checked]")) == {m.id for m in picks}


def test_a_batch_that_arrives_again_or_late_undoes_nothing(site):
    visitor = site.visitor().consent().answer()
    measure = visitor.offered[0]
    visitor.report([("add", measure, 2), ("remove", measure, 1)])
    visitor.report([("add", measure, 2)])
    tables = site.export()
    assert tables["choices"] == []
    assert [e["kind"] for e in tables["events"] if e["source"] == "script"] == ["add", "remove"]


@pytest.mark.parametrize(
    "fields",
    [
        {"add": "no-such-measure"},
        {"already": "\0"},
        {"events": "not json"},
        {"events": "[" * 100_000},
        {"events": '[{"page": "p", "number": 1, "age_ms": 1, "kind": "add", "measure": "x"}]'},
        {"events": '[{"page": "p", "number": 1, "age_ms": 1e30, "kind": "enter"}]'},
        {"csrf_token": "forged"},
    ],
    ids=lambda fields: str(fields)[:30],
)
def test_a_malformed_shop_form_is_refused_and_stores_nothing(local_site, fields):
    visitor = local_site.visitor().consent().answer().submit(fields)
    assert visitor.status == 400
    assert local_site.participant()["last_step"] == "questions"


def test_an_oversized_request_is_refused(local_site):
    assert local_site.visitor().consent().submit({"junk": "x" * 600_000}).status == 413


def test_a_full_event_log_refuses_batches_but_never_the_plan(local_site):
    visitor = local_site.visitor().consent().answer()
    measure = visitor.offered[0]
    replies = [visitor.report([("view", measure, 0)] * 2000, page=f"p{n}") for n in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [400]
    assert CATALOGUE.by_id[measure].title in visitor.finish(measure).text
