import pytest

from tests.support.advice import OWNER, TENANT, advised, answer_all, at_home, follow_up, top
from tests.support.site import days_later
from tests.support.smtp import main_link
from webshop import wording
from webshop.catalogue import BUILTIN_HOMES, builtin_catalogue
from webshop.catalogue.home import HomeAnswers, own_home
from webshop.catalogue.savings import plan_saving
from webshop.models.studies import materials, study_named
from webshop.studies import follow_through

CATALOGUE = builtin_catalogue()
HOME = own_home(
    CATALOGUE.homes, HomeAnswers(True, "terrace", "1930-1974", "gas-boiler", 3, tuple(OWNER["has"]))
)
REPORT = {
    "status-short-showers": "done",
    "barrier-short-showers": "time",
    "status-cavity-wall": "intend",
    "barrier-cavity-wall": "cost",
    "status-led-bulbs": "dropped",
    "barrier-led-bulbs": "impossible",
    "status-kettle": "before",
    "other": "thermostat-19",
}


def planned(site, *plan, email="ann@example.org"):
    plan = plan or ("short-showers", "cavity-wall", "led-bulbs", "kettle")
    return advised(site, reply="unsure", email=email).choose(*plan)


def worth(*measures):
    saving = plan_saving([CATALOGUE.by_id[measure] for measure in measures], HOME)
    return wording.money(saving.money, CATALOGUE.homes)


def reminders(mailbox):
    return [mail for mail in mailbox.messages if "reminder" in mail["Subject"]]


def send_after(site, days):
    with days_later(days):
        site.run("send-due")


def test_the_follow_up_shows_the_saving_and_starts_the_next_round(site, mailbox):
    first = planned(site)
    visitor = follow_up(site, mailbox)
    answers = visitor.form(REPORT)
    visitor.send(answers).send(answers)
    assert f"You now save about {worth('short-showers', 'thermostat-19')} a year" in visitor.text

    visitor.follow("Choose my next steps")
    assert visitor.values("[name=add][checked]") == ["cavity-wall"]
    gone = {"short-showers", "thermostat-19", "jumper-first", "led-bulbs", "kettle"}
    assert gone.isdisjoint(visitor.offered)
    shower_head = visitor.page.select_one("#m-saving-shower-head .saving").text
    assert worth("saving-shower-head") == "€61" and "€38" in shower_head  # of shorter showers
    assert top(first.open("/s/advice")) == top(visitor)

    tables = site.export("advice")
    [before], [_, later] = tables["participants"], tables["trials"]
    assert (before["n_implemented"], later["round"], later["arm"]) == ("1", "2", "advice")
    assert float(later["ability"]) > float(before["ability"])
    choices = {(row["measure_id"], row["round"]): row for row in tables["choices"]}
    assert [choices[m, "1"]["barrier"] for m in ("short-showers", "cavity-wall")] == ["", "cost"]
    assert choices["cavity-wall", "2"]["carried_over"] == "1"


def test_another_follow_up_comes_only_if_asked_for_and_savings_add_up(site, mailbox):
    planned(site)
    thanks = follow_up(site, mailbox).submit(REPORT)
    send_after(site, 58)  # the last day before its address is erased
    assert len(mailbox.follow_ups) == 1
    asking = thanks.form()
    thanks.send(asking).send(asking)
    second = follow_up(site, mailbox).submit({"status-cavity-wall": "done"})
    assert len(mailbox.follow_ups) == 2
    assert worth("short-showers", "thermostat-19", "cavity-wall") in second.text
    assert [row["round"] for row in site.export("advice")["trials"]] == ["1", "2", "3"]
    summary = site.run("summary", "advice")
    assert f"{worth('short-showers', 'thermostat-19', 'cavity-wall')}  Money a year" in summary
    for line in ("1  Started", "1  Answered", "1  It costs too much", "1  Insulate your cavity"):
        assert line in summary


def test_what_was_ticked_off_is_filled_in(site, mailbox):
    planned(site).submit({"when-kettle": "", "done": "kettle"}, "#progress")
    assert follow_up(site, mailbox).values("[checked]", "name") == ["status-kettle"]


def test_one_reminder_goes_a_week_after_the_follow_up_really_did(site, mailbox):
    planned(site)
    for days, expected in [(60, 0), (66, 0), (68, 1), (200, 1)]:  # the site was down until day 60
        send_after(site, days)
        assert (len(mailbox.follow_ups), len(reminders(mailbox))) == (1, expected)
    assert main_link(reminders(mailbox)[0]) == main_link(mailbox.follow_ups[0])


@pytest.mark.parametrize("action", ["answers", "stops"])
def test_no_reminder_goes_to_a_household_that(site, mailbox, action):
    visitor = planned(site)
    survey = follow_up(site, mailbox)
    survey.submit(REPORT) if action == "answers" else visitor.follow("Stop all mail").submit()
    send_after(site, 60)
    assert reminders(mailbox) == []


def test_one_that_left_before_any_advice_can_still_get_it(site, mailbox):
    at_home(site, "ann@example.org")
    visitor = follow_up(site, mailbox).submit().follow("Get my advice")
    assert "Question 1 of 7" in visitor.submit(OWNER).text


def test_enough_follow_ups_replace_the_assumed_chance(local_site, mailbox, monkeypatch):
    site = local_site.with_settings(smtp_url=mailbox.url)
    monkeypatch.setattr(follow_through, "ENOUGH_REPORTS", 4)
    site.visitor().consent().answer("na")
    site.visitor().consent().answer(["yes", "no"] * 7)  # for the scale itself

    def learnt():
        site.run("scale", "recalibrate")
        with site.app.app_context():
            return materials(study_named("advice").current_scale_id()).scale.follow_through

    def report(count):
        for _ in range(count):
            planned(site, "short-showers", "standby-strip")
            statuses = {"status-short-showers": "dropped", "status-standby-strip": "done"}
            follow_up(site, mailbox).submit(statuses)

    before = top(advised(site, reply="unsure"))
    report(3)
    assert learnt() == {}
    report(1)
    rates = learnt()
    assert (rates["short-showers"], rates["kettle"]) == pytest.approx((0.08, 0.08))
    assert rates["standby-strip"] == pytest.approx(1.8)
    assert "cavity-wall" not in rates
    after = top(advised(site, reply="unsure"))
    assert "short-showers" in set(before) - set(after)
    assert "standby-strip" in set(after) - set(before)


def test_a_tab_from_the_last_round_changes_nothing(site, mailbox):
    visitor = advised(site, reply="unsure", email="ann@example.org")
    shop = visitor.form({"add": "kettle"})
    dates = visitor.send(shop).form({"when-kettle": "", "done": "kettle"}, "#progress")
    follow_up(site, mailbox).submit({"status-kettle": "dropped"})
    before = site.export("advice")
    assert visitor.send(shop).status == visitor.send(dates).status == 409
    assert site.export("advice") == before


def test_the_household_and_the_town_see_the_same_saving_whatever_overlaps(site, mailbox):
    planned(site, "jumper-first", "hybrid-heat-pump")
    thanks = follow_up(site, mailbox).answer("done")
    thanks.submit().follow("Change my plan").choose("thermostat-19", "heat-pump")
    total = worth("thermostat-19", "heat-pump")
    assert f"save about {total}" in follow_up(site, mailbox).answer("done").text
    assert f"{total}  Money a year" in site.run("summary", "advice")


def test_a_home_described_anew_includes_what_was_done_to_it(site, mailbox):
    planned(site, "heat-pump", "short-showers")
    thanks = follow_up(site, mailbox).answer("done")
    link, now = thanks.url, OWNER | {"home-heating": "heat-pump", "use-electricity": "5000"}
    thanks.follow("Choose my next").follow("Change my home").submit(now)
    fresh = advised(site, now, "unsure")
    savings = [v.page.select_one("#m-saving-shower-head .saving").text for v in (thanks, fresh)]
    assert savings[0] == savings[1]
    assert worth("heat-pump", "short-showers") in thanks.open(link).text


def test_what_is_ticked_off_stays_when_the_home_catches_up(local_site):
    visitor = planned(local_site, "solar-panels")
    visitor.submit({"when-solar-panels": "", "done": "solar-panels"}, "#progress")
    visitor.open("/s/advice/home").submit(OWNER | {"has": "own-panels"})
    assert visitor.values("[name=done][checked]") == ["solar-panels"]


def test_one_that_left_halfway_keeps_its_home_and_what_it_did(site, mailbox):
    at_home(site, "ann@example.org").submit(OWNER | {"concern": "cold"})
    visitor = follow_up(site, mailbox).submit({"other": "led-bulbs"}).follow("Get my advice")
    assert "cold" in visitor.values("[checked]")
    answer_all(visitor.submit(OWNER | {"concern": "cold"}), "unsure")
    assert "led-bulbs" not in visitor.offered
    visitor.choose("kettle")
    assert "1  Chose a measure" in site.run("summary", "advice")


def test_a_home_that_a_new_homes_file_cannot_describe_keeps_the_old_one(site, mailbox, tmp_path):
    advised(site, TENANT, "unsure", "ann@example.org").choose("kettle")
    renamed = BUILTIN_HOMES.read_text("utf-8").replace("heating.district", "heating.network")
    (tmp_path / "homes.toml").write_text(renamed, "utf-8")
    site.run("homes", "import", tmp_path / "homes.toml")
    visitor = follow_up(site, mailbox).answer("done").follow("Choose my next")
    assert "district heat" in visitor.text and "boiler-flow-60" not in visitor.offered
