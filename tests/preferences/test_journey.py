"""The intakes and layouts, through their pages and into the export."""

import pytest

from tests.support.advice import OWNER, TENANT, follow_up, press
from tests.support.desk import design_file, opened, researcher
from tests.support.preferences import in_arm, pick_first, rate, subjects, through_intake, weights
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.savings import saving_of

MEASURES, HOME = builtin_catalogue().by_id, builtin_catalogue().reference_home
PANEL = {"via": "panel", "completion_code": "C"}


def own_row(site):
    [row] = site.export("one")["participants"]
    return row


def test_set_weights_decide_the_list_and_can_change_for_the_next_batch(site):
    visitor = in_arm(site, "elicitation", "explicit")
    assert len(visitor.submit({"weight-cost": "3"}).problems) == 5
    assert visitor.values("[checked]", "name") == ["weight-cost"]
    first = visitor.submit(weights(comfort=3)).offered
    assert [MEASURES[each].comfort for each in first] == ["more"] * 6

    form = visitor.form({"press": "more:6", "add": first[:1]} | weights(cost=3))
    assert visitor.send(form).url.endswith(f"#m-{visitor.offered[6]}")
    shown = visitor.send(form).offered  # a second click
    assert shown[:6] == first and [MEASURES[each].cost_high for each in shown[6:]] == [0] * 6
    assert visitor.values("[checked]") == [first[0], "0", "3", "0", "0", "0", "0"]
    visitor.finish(first[0], shown[7])
    row = own_row(site)
    assert (row["weight_cost"], row["weight_comfort"], row["n_offered"]) == ("3", "0", "12")
    assert (row["list_shown"].split(), float(row["mean_rank"])) == (shown, 4.5)


def test_what_is_opened_and_added_changes_the_next_batch(local_site):
    opened(local_site, "one", "elicitation", lambda d: d.update(arms=d["arms"][3:4], analysis={}))

    def second_batch(kind=None):
        visitor = local_site.visitor().consent(study="one").answer().answer("4")
        assert visitor.step == "shop"
        dearest = max(visitor.offered, key=lambda each: MEASURES[each].cost_high)
        if kind:
            visitor.report([(kind, dearest, 1)])
        return tuple(press(visitor, "more:6").offered[6:])

    assert second_batch() == second_batch() != second_batch("open")
    assert second_batch("add") != second_batch()


def test_batches_run_out_and_only_what_was_shown_can_be_added(local_site):
    visitor = in_arm(local_site, "elicitation", "top-n", lambda d: d["arms"][0].update(length=40))
    unseen = next(measure for measure in MEASURES if measure not in visitor.offered)
    assert (
        visitor.client.post(visitor.url, data=visitor.form({"add": unseen})[1]).status_code == 400
    )
    assert not {"heat-pump", "hybrid-heat-pump"} <= set(press(visitor, "more:40").offered)
    while visitor.page.select("[name=press]"):
        press(visitor, *visitor.values("[name=press]"))
    assert len(visitor.offered) == 79
    assert not visitor.page.select("[name=press]") and "nothing more" in visitor.text


def test_the_table_sorts_both_ways_and_keeps_its_ticks(site):
    visitor = in_arm(site, "elicitation", "sort")
    picked = visitor.offered[5]
    savings = [
        saving_of(MEASURES[each], HOME).money
        for each in press(visitor, "sort:saving", add=picked).offered
    ]
    assert savings == sorted(savings, reverse=True) and len(savings) == 79
    assert visitor.values("[aria-sort]", "aria-sort") == ["descending"]
    assert press(visitor, "sort:-saving").offered[-1] == "heat-pump"
    assert visitor.values("[checked]") == [picked]
    visitor.finish(picked)
    tables = site.export("one")
    kinds = [event["kind"] for event in tables["events"] if event["kind"].startswith("sort")]
    assert kinds == ["sort_saving", "sort_saving_reversed"]
    assert (tables["participants"][0]["n_sorts"], tables["choices"][0]["position"]) == (
        "2",
        "6",
    )


def test_a_choice_counts_once_and_can_be_taken_back(site):
    visitor = in_arm(site, "choices", "choice")
    first = subjects(visitor)
    form = visitor.form({"pick": first[2], "opened": f"{first[2]} {first[4]}"})
    second = subjects(visitor.send(form))
    assert subjects(visitor.send(form)) == second and not set(first) & set(second)
    stale, back = visitor.form({"pick": second[0]}), visitor.form({"back": "yes"})
    assert subjects(visitor.send(back)) == first
    visitor.submit({"pick": first[7], "opened": first[7]})
    assert "Choice 2 of 10" in visitor.send(stale).text
    assert own_row(site)["intake_measures"] == ""
    assert through_intake(visitor).step == "telling"

    tables = site.export("one")
    rows = tables["choice_sets"]
    assert len(rows) == 100 and sum(int(row["picked"]) for row in rows) == 10
    assert [row["measure_id"] for row in rows[:10]] == first
    assert [(row["picked"], row["opened"]) for row in rows[6:8]] == [("0", "0"), ("1", "1")]
    assert rows[10]["opened"] == ""
    [row] = tables["participants"]
    assert (row["intake_details_opened"], row["space_source"]) == ("1", "attributes")
    assert int(row["intake_measures"]) == len({each["measure_id"] for each in rows})


def test_ratings_their_times_and_the_second_rating_reach_the_export(site):
    visitor = in_arm(site, "rating-support", "exemplars")
    assert visitor.submit({"rating": "5"}).problems == ["Say when you last did this"]
    assert visitor.values("[checked]") == ["5"] and not visitor.page.select(".exemplars")
    [loved] = subjects(visitor)
    rate(rate(visitor, "5", since="2"), "unsure")
    assert "Measure 2 of 15" in visitor.text and MEASURES[loved].title in visitor.text
    visitor = through_intake(visitor).answer("4")
    assert len(visitor.offered) == 10
    again, helps = [], ""
    visitor.finish()
    while visitor.step == "rate-again":
        again += subjects(visitor)
        helps += visitor.page.select_one(".exemplars").text
        rate(visitor, "2")
    assert visitor.step == "plan" and len(set(again)) == 6
    assert not any(MEASURES[each].title in helps for each in again)

    tables = site.export("one")
    first, skipped, *rest = tables["ratings"]
    assert (first["rating"], first["since"], skipped["rating"], len(rest)) == ("5", "2", "", 14)
    assert {row["measure_id"] for row in tables["ratings"] if row["second_rating"]} == set(again)
    change = float(tables["participants"][0]["rating_change"])
    assert change == pytest.approx(2 + (loved in again) / 6)
    assert len(visitor.client.get("/s/one/plan/data.json").json["ratings"]) == 16
    visitor.open("/s/one/plan/withdraw").submit({"sure": "yes"})
    assert site.export("one")["ratings"] == []


def test_a_household_that_can_say_nothing_still_gets_its_plan(local_site):
    visitor = in_arm(local_site, "rating-support", "tags")
    for _ in range(30):
        assert visitor.page.select(".tags span")
        rate(visitor, "unsure")
    assert visitor.answer("4").finish().step == "plan"
    assert own_row(local_site)["rating_change"] == ""


def test_within_subjects_each_gets_both_intakes_in_counterbalanced_order(site):
    opened(site, "one", "choices")
    for _ in range(2):
        visitor = site.visitor().consent(study="one").answer()
        for _turn in range(2):
            old = visitor.form({"rating": "1", "pick": subjects(visitor)[0]})
            visitor = through_intake(visitor).answer("4")
            visitor.finish(visitor.offered[0]).send(old)
        assert visitor.step == "plan"
    tables = site.export("one")
    assert {row["arm_order"] for row in tables["trials"]} == {"rating choice", "choice rating"}
    assert all(row["perceived_effort_score"] and row["list_diversity"] for row in tables["trials"])
    assert {row["rating"] for row in tables["ratings"]} == {"4"}
    assert (len(tables["ratings"]), len(tables["choice_sets"])) == (30, 200)


def test_one_who_leaves_in_the_intake_counts_for_its_arm_and_is_followed_up(site, mailbox):
    in_arm(site, "choices", "choice")
    visitor = pick_first(site.visitor().consent("ann@example.org", study="one").answer())
    assert visitor.open("/s/one/shop").step == visitor.open("/s/one/plan").step == "preferences"
    assert visitor.client.post("/s/one/shop/activity", data=visitor.form()[1]).status_code == 200
    assert follow_up(site, mailbox).submit().status == 200
    row = site.export("one")["participants"][1]
    assert (row["arm"], row["n_chosen"], row["last_step"]) == ("choice", "", "questions")
    assert row["follow_up_answered_at"]


def test_what_a_rating_shows_to_be_done_is_not_offered_unless_that_is_taken_back(local_site):
    visitor, rated = in_arm(local_site, "rating-support", "unaided"), []
    [taken_back] = subjects(visitor)
    rate(visitor, "5", since="1").submit({"back": "yes"})
    assert subjects(visitor) == [taken_back]
    rate(visitor, "5")
    while visitor.step == "preferences":
        rated += subjects(visitor)
        rate(visitor, "3", since="1")
    offered = visitor.answer("4").offered
    assert taken_back in offered and not set(rated) & set(offered)


def test_what_was_marked_as_done_in_one_turn_is_not_offered_in_the_next(local_site):
    opened(local_site, "one", "choices")
    visitor = through_intake(local_site.visitor().consent(study="one").answer()).answer("4")
    done, shown = visitor.offered, set()
    visitor.choose(already=done).answer("4")
    while visitor.step == "preferences":
        shown |= set(subjects(visitor))
        visitor.submit({"pick": subjects(visitor)[0], "rating": "5"})
    assert shown and not set(done) & (shown | set(visitor.answer("4").offered))


def test_an_id_alone_neither_takes_over_an_intake_nor_sees_or_undoes_it(local_site):
    opened(
        local_site,
        "one",
        "rating-support",
        lambda d: d.update(arms=d["arms"][2:]),
        recruiting=PANEL,
    )

    def arrive():
        return local_site.visitor().open("/s/one?id=p1").submit({"consent": "yes"})

    arrive().answer()
    owner = rate(rate(arrive()))  # nothing was said yet, so the journey moves
    assert owner.page.select(".exemplars") and owner.page.select("[name=back]")
    stranger = arrive()
    assert not stranger.page.select(".exemplars, [name=back]")
    assert "Measure 3 of 15" in stranger.submit({"back": "yes"}).text
    through_intake(owner.open("/s/one/preferences")).answer("4")
    assert not arrive().client.get("/s/one/plan/data.json").json
    assert len(owner.client.get("/s/one/plan/data.json").json["ratings"]) == 15


def test_one_who_left_in_the_intake_gets_it_in_the_next_round(site, mailbox):
    def weighing(design):
        design["steps"] = [{"kind": kind} for kind in ("questions", "preferences", "shop")]
        design["arms"] = [{"name": "a", "intake": "weights", "ranker": "utility"}]

    opened(site, "one", "advice", weighing)
    visitor = site.visitor().consent("ann@example.org", study="one").answer()
    follow_up(site, mailbox).submit()
    assert len(visitor.open("/s/one").submit(weights(cost=3)).offered) == 79
    assert [row["arm"] for row in site.export("one")["trials"]] == ["a", "a"]


def test_a_preview_of_one_arm_has_the_cards_of_the_real_study(local_site):
    local_site.run("study", "create", "elicitation")
    desk = researcher(local_site).open("/desk/studies/elicitation/preview")
    shop = desk.press("walk", arm="top-n").submit({"consent": "yes"}).answer().answer("4")
    assert len(shop.offered) == 6 and "kg less CO₂" in shop.text


@pytest.mark.parametrize("layout", ["list", "three-lists", "batches", "table"])
def test_the_parts_combine_with_a_home_that_changes_and_a_next_round(local_site, mailbox, layout):
    def combined(design):
        design["steps"].insert(2, {"kind": "preferences", "choices": 2})
        parts = {"intake": "choices", "ranker": "tastes", "reranker": "spread", "length": 6}
        design["arms"] = [{"name": "all", "layout": layout} | parts]

    site = local_site.with_settings(smtp_url=mailbox.url, base_url="http://localhost")
    opened(site, "one", "advice", combined)
    visitor = site.visitor().consent("ann@example.org", study="one").submit(OWNER)
    while visitor.step == "questions":
        visitor.submit({"answer": "unsure"})
    visitor.open("/s/one/home").submit(OWNER | {"home-people": "2"})
    assert len(through_intake(visitor).offered) == 6
    visitor.choose(*(picks := visitor.offered))
    visitor.open("/s/one/home").submit(TENANT).open("/s/one/shop")
    kept = visitor.values("[name=add][checked]")
    assert set(kept) <= set(picks) and len(visitor.offered) == 6
    assert (
        site.export("one")["participants"][0]["list_shown"].split()[:6] == picks
        or layout == "three-lists"
    )
    assert all(MEASURES[each].tenants != "no" for each in visitor.offered)
    survey = follow_up(site, mailbox)
    survey.submit(survey.every_radio("intend"))
    assert {row["measure_id"] for row in site.export("one")["choices"]} == set(kept)


@pytest.mark.parametrize(
    ("base", "edit", "complaint"),
    [
        ("tailoring", lambda d: d["arms"][0].update(intake="ratings"), "add a step 'preferences'"),
        ("tailoring", lambda d: d["arms"][0].update(reranker="spread"), "needs a length"),
        ("tailoring", lambda d: d["arms"][0].update(diversity=0.5), "needs a reranker"),
        ("tailoring", lambda d: d["arms"][0].update(ranker="inferred-utility"), "needs batches"),
        ("choices", lambda d: d["arms"][1].update(rating_help="tags"), "needs ratings"),
        ("choices", lambda d: d["arms"][1].update(intake="mood"), "Unknown intake 'mood'"),
        ("choices", lambda d: d["steps"].reverse(), "must come before"),
        ("choices", lambda d: d["steps"][2].update(once=True), "cannot be 'once'"),
        (
            "challenge",
            lambda d: (
                d["arms"][0].update(layout="list")
                or d.update(analysis={"primary_outcome": "n_challenge"})
            ),
            "primary outcome must be",
        ),
        ("rating-support", lambda d: d["steps"].pop(), "primary outcome must be"),
    ],
)
def test_parts_that_do_not_fit_are_refused(local_site, base, edit, complaint):
    path = design_file(local_site, "bad", base, edit)
    assert complaint in local_site.run("study", "create", path, succeeds=False)
