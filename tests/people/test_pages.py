"""The steps of the designs that know the person, as households without script take them."""

import json
from datetime import datetime
from urllib.parse import urlsplit

import pytest

from tests.support.desk import design_file, opened
from tests.support.preferences import subjects, through_intake
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from webshop.designs import BUILTIN, read_design
from webshop.journey.retention import erase_spent_addresses


def start(site, base, email="", **sections):
    opened(site, "s", base, **sections)
    return site.visitor().consent(email, study="s").answer()


def first_visit(site, email=""):
    visitor = start(site, "segments", email).answer("4")
    ticked = subjects(visitor)[:2]
    return visitor.submit({"interesting": ticked[:1], "opened": ticked[1]}), ticked


def test_a_mail_invites_the_household_back_and_the_follow_up_counts_from_then(site, mailbox):
    visitor, read = first_visit(site, "ann@example.org")
    assert "We will e-mail you" in visitor.text and not visitor.page.select("[data-next]")
    assert visitor.submit(selector="#language").step == "come-back"  # it cannot be hurried
    for day, count in ((13, 0), (15, 1), (40, 1)):
        with days_later(day):
            site.run("send-due")
        assert len(mailbox.messages) == count
    with days_later(40):
        back = site.visitor().open(urlsplit(main_link(mailbox.messages[0])).path)
        assert site.export("s")["participants"][0]["arm"] == ""  # a link scanner is no visit
        back.submit()
        assert len(back.page.select(".row")) == 8
        back.finish(chosen := back.offered[0])
    for day, count in ((67, 0), (69, 1)):
        with days_later(day):
            site.run("send-due")
        assert len(mailbox.follow_ups) == count
    tables = site.export("s")
    [row], [choice] = tables["participants"], tables["choices"]
    assert [each["measure_id"] for each in tables["browsing"] if each["read"] == "1"] == read
    assert (row["n_read"], row["people_source"] != "", row["came_back_at"] != "") == ("2", 1, 1)
    assert (choice["measure_id"], choice["position"]) == (chosen, "1")


def test_an_address_can_be_given_at_the_end_of_the_first_visit(site, mailbox):
    visitor, _ = first_visit(site)
    assert visitor.submit({"email": "no address"}).problems
    assert "We will e-mail you" in visitor.submit({"email": "ann@example.org"}).text
    with days_later(15):
        site.run("send-due")
    [mail] = mailbox.messages
    assert "/come-back" in body(mail)


def test_an_id_alone_gets_no_private_link_while_it_waits(local_site):
    opened(local_site, "s", "segments", recruiting={"via": "panel", "completion_code": "C"})
    door = f"/s/s?{read_design(BUILTIN['segments']).recruiting.id_parameter}=p1"
    owner = local_site.visitor().open(door).submit({"consent": "yes"}).answer().answer("4").submit()
    other = local_site.visitor().open(door).submit()
    assert owner.step == other.step == "come-back"
    assert owner.page.select_one(".code").text == "C"
    assert "/my/" in owner.response.text and "/my/" not in other.response.text


def test_the_lists_are_ordered_by_variety_and_the_intake_is_asked_once(site):
    visitor = through_intake(start(site, "personality").answer("4"))
    lists = []
    for _ in range(3):
        lists.append(visitor.offered)
        visitor.finish()
    assert visitor.step == "compare-lists" and len({tuple(each) for each in lists}) == 3
    visitor.submit({"pick": "3"}).submit({"back": "yes"}).submit({"pick": "2"})
    assert sorted(subjects(visitor)) == ["1", "3"]
    assert visitor.submit({"pick": "1"}).step == "plan"
    tables = site.export("s")
    assert [row["diversity_rank"] for row in tables["trials"]] == ["2", "3", "1"]
    assert len(tables["ratings"]) == 8
    by_arm = {row["arm"]: float(row["list_diversity"]) for row in tables["trials"]}
    assert by_arm["low"] < by_arm["medium"] < by_arm["high"]


def test_personality_can_set_the_level_of_diversity(local_site):
    arm = {"name": "own", "ranker": "tastes", "length": 10, "reranker": "rank-mix-by-personality"}

    def one_list(design):
        design["steps"] = [
            s for s in design["steps"] if s["kind"] in ("questions", "questionnaire", "shop")
        ]

    opened(local_site, "s", "personality", one_list, arms=[arm], assignment={}, analysis={})
    for given in ("551", "115"):
        visitor = local_site.visitor().consent(study="s").answer()
        own = {f"item-conscientiousness_{n}": value for n, value in enumerate(given, 1)}
        visitor.submit(visitor.every_radio("3") | own)
    rows = local_site.export("s")["participants"]
    assert [float(row["diversity_level"]) for row in rows] == [1, 0]
    assert float(rows[0]["list_diversity"]) > float(rows[1]["list_diversity"])


def test_two_answers_give_relevance_unexpectedness_and_serendipity_at_five(site):
    visitor = start(site, "serendipity")
    for _ in range(8):
        visitor.submit({"rating": "4"})
    assert len(visitor.submit({"knew": "1"}).problems) == 1
    asked = []
    for knew, likes in ("01", "01", "11", "00", "00"):
        if len(asked) == 4:
            assert site.export("s")["participants"][0]["serendipity"] == ""
        asked += subjects(visitor)
        visitor.submit({"knew": knew, "likes": likes, "on_screen_ms": "4321"})
    assert visitor.offered == asked
    tables = site.export("s")
    [row], first = tables["participants"], tables["feedback"][0]
    assert [row[c] for c in ("relevance", "unexpectedness", "serendipity")] == ["0.6", "0.8", "0.4"]
    on_screen = datetime.fromisoformat(first["at"]) - datetime.fromisoformat(first["shown_at"])
    assert on_screen.total_seconds() == pytest.approx(4.321, abs=0.002)


def test_mood_is_context_and_feedback(site):
    visitor = start(site, "mood")
    assert visitor.submit({"valence": "2", "arousal": "6"}).problems == ["Pick one of the waves"]
    visitor.submit({"valence": "2", "arousal": "5"})
    for valence in "12345":
        visitor.submit({"valence": valence, "arousal": "2", "on_screen_ms": "-1"})
    tables = site.export("s")
    columns = ("mood_valence", "mood_arousal", "felt_valence", "felt_arousal")
    assert [float(tables["participants"][0][name]) for name in columns] == [2, 5, 3, 2]
    assert {row["shown_at"] for row in tables["feedback"]} == {""}


def invitation(visitor):
    link = urlsplit(visitor.page.select_one("#invitation").text)
    return f"{link.path}?{link.query}"


def ready(visitor):
    return through_intake(visitor.answer().answer("3"))


def join(site, link):
    return site.visitor().open(link).submit({"consent": "yes"})


def test_members_get_one_arm_and_one_list_and_see_nothing_of_each_other(site):
    ann = through_intake(start(site, "together").answer("5"))
    link = invitation(ann)
    bob, cas = join(site, link), join(site, link)
    bob_does = {name.removeprefix("answer-") for name in bob.radio_names}
    through_intake(bob.answer("yes").answer("1"))
    assert "2 of 3 ready" in ann.open(ann.url).text
    shown = ann.submit().offered
    assert "answers counted" in bob.open(bob.url).text and bob.submit().offered == shown
    assert len(shown) == 10 and not ann.page.select(".skipped")
    assert bob_does.isdisjoint(shown)
    ann.finish(shown[0])
    assert not bob.open(bob.url).page.select("[checked]")
    assert "did not count" in ready(cas).text and cas.submit().offered == shown
    through_intake(site.visitor().consent(study="s").answer().answer("3")).submit()

    rows = site.export("s")["participants"]
    assert [row["counted"] + row["list_members"] for row in rows] == ["12", "12", "02", "11"]
    assert len({(row["household_id"], row["arm"]) for row in rows[:3]}) == 1
    assert rows[3]["household_id"] != rows[0]["household_id"] and rows[3]["arm"] != rows[0]["arm"]
    own = json.loads(ann.client.get("/s/s/plan/data.json").text)
    assert {row["answer"] for row in own["answers"]} == {0} and len(own["visits"]) == 1


def test_an_invitation_stops_when_forged_full_or_withdrawn(local_site):
    site = local_site
    ann = through_intake(start(site, "together").answer("5"))
    link = invitation(ann)
    assert site.visitor().open(link[:-1]).status == 403
    others = [join(site, link) for _ in range(5)]
    assert site.visitor().open(link).status == 403
    others[0].open("/s/s/plan/withdraw").submit({"sure": "yes"})
    assert site.visitor().open(link).status == 200
    ann.open("/s/s/plan/withdraw").submit({"sure": "yes"})
    assert site.visitor().open(link).status == 403
    assert len(through_intake(others[1].answer().answer("3")).submit().offered) == 10


def test_after_a_restore_an_invitation_does_not_lead_to_a_stranger(local_site, tmp_path):
    opened(local_site, "s", "together")
    local_site.run("backup", tmp_path / "before.zip")
    link = invitation(ready(local_site.visitor().consent(study="s")))
    restored = local_site.with_settings(instance=tmp_path / "restored")
    restored.run("restore", tmp_path / "before.zip")
    ready(restored.visitor().consent(study="s"))
    assert restored.visitor().open(link).status == 403


def test_a_target_counts_households_and_shuts_out_no_invited_member(local_site):
    opened(site := local_site, "s", "together", recruiting={"target": 2})
    ann, alone = (ready(site.visitor().consent(study="s")) for _ in range(2))
    link = invitation(ann)
    assert "already started" in alone.open(link).text and ann.open(link).step == "together"
    for member in (ready(join(site, link)), ann):
        member.submit().finish()
    assert site.visitor().open("/s/s").status == 200
    alone.open("/s/s").submit().finish()
    assert site.visitor().open("/s/s").status == 410 and join(site, link).step == "questions"


def test_a_latecomer_who_gives_its_address_again_gets_its_follow_up(local_site, mailbox):
    site = local_site.with_settings(smtp_url=mailbox.url)
    visitor, _ = first_visit(site, "ann@example.org")
    with days_later(50):
        site.run("send-due")
        with site.app.app_context():
            erase_spent_addresses()
        visitor.open("/s/s").submit().finish().submit({"email": "ann@example.org"})
    with days_later(79):
        site.run("send-due")
    assert len(mailbox.follow_ups) == 1
    assert site.export("s")["participants"][0]["speeder"] == "1"  # the wait does not hide it


def for_one(design):
    design["arms"][0]["ranker"] = "tastes"


def unnamed(design):
    design["consent"]["statement"]["nl"] = "Ik doe mee"


def in_advice(design):
    design["steps"].insert(2, {"kind": "questionnaire", "name": "you", "title": "You"})
    design["steps"][2]["scales"] = [{"name": "calm", "trait": True, "statements": [{"text": "I"}]}]


def no_traits(design):
    del design["steps"][1]


@pytest.mark.parametrize(
    ("base", "edit", "complaint"),
    [
        ("personality", unnamed, "'persoonlijkheid'"),
        ("advice", in_advice, "asks no traits"),
        ("neighbours", no_traits, "marked as traits"),
        ("together", for_one, "one member only"),
        ("together", no_traits, "needs scales"),
    ],
)
def test_traits_need_consent_and_a_ranker_needs_its_traits(local_site, base, edit, complaint):
    path = design_file(local_site, "s", base, edit)
    assert complaint in local_site.run("study", "create", path, succeeds=False)


def test_no_built_in_scale_claims_to_be_validated():
    traits = [scale for path in BUILTIN.values() for scale in read_design(path).traits]
    assert len(traits) == 17 and not any(scale.validated_in for scale in traits)
