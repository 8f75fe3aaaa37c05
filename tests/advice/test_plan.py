from datetime import UTC, date, datetime, timedelta

import pytest
from icalendar import Calendar

from tests.support.advice import OWNER, TENANT, advised
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from webshop.catalogue import builtin_catalogue

MEASURES = builtin_catalogue().by_id
PLAN = ("draught-strips", "led-bulbs", "kettle")


def planned(site, home=OWNER, email="", plan=PLAN):
    return advised(site, home, "unsure", email).choose(*plan)


def find(site, **fields):
    return site.visitor().open("/back").submit(fields)


def test_days_and_ticks_are_kept_on_any_device_and_reach_the_calendar(site):
    visitor = planned(site)
    day = visitor.values("#when-draught-strips option")[-1]
    visitor.submit({"when-draught-strips": day, "when-kettle": ""}, "#progress")
    other = site.visitor().open(visitor.values("a.link", "href")[0])
    other.submit({"when-kettle": "", "done": "kettle"}, "#progress")
    visitor.open(visitor.url)
    assert visitor.values("#when-draught-strips [selected]") == [day]
    assert visitor.values("[name=done][checked]") == ["kettle"]

    action, data = visitor.form({"then": "calendar"}, "#progress")
    reply = visitor.client.post(action, data=data, follow_redirects=True)
    assert reply.mimetype == "text/calendar"
    events = {str(event["summary"]): event for event in Calendar.from_ical(reply.data).events}
    assert events.keys() == {MEASURES[measure].title for measure in PLAN[:2]}
    strips = events[MEASURES["draught-strips"].title]
    assert strips.start == date.fromisoformat(day)
    assert MEASURES["draught-strips"].warning in strips["description"]
    assert "/my/" not in strips["description"]
    assert events["Switch to LED bulbs"].start == datetime.now(UTC).date() + timedelta(7)
    rows = {row["measure_id"]: row for row in site.export("advice")["choices"]}
    assert rows["draught-strips"]["planned_for"] == day and rows["kettle"]["ticked_off_at"]


@pytest.mark.parametrize("day", ["soon", "2027-02-30", "9999-12-31", "0001-01-01"])
def test_a_day_that_is_no_day_is_refused(local_site, day):
    assert planned(local_site).submit({"when-kettle": day}, "#progress").status == 400


def test_changing_the_plan_keeps_its_days_and_sends_no_second_mail(site, mailbox):
    visitor = planned(site, email="ann@example.org")
    day = visitor.values("#when-kettle option")[2]
    visitor.submit({"when-kettle": day}, "#progress")
    visitor.follow("Change my plan").choose("kettle", "short-showers")
    assert visitor.values("[name=done]") == ["short-showers", "kettle"]
    assert visitor.values("[selected]") == [day]
    site.run("send-due")
    assert len(mailbox.plans) == 1


def test_warnings_and_help_travel_to_the_plan_and_its_mail(site, mailbox):
    plan = ["saving-shower-head"]
    visitor = planned(site, TENANT | {"concern": "bills"}, "ann@example.org", plan)
    site.run("send-due")
    for text in (visitor.text, body(mailbox.plans[0]), body(mailbox.plans[0], "html")):
        assert MEASURES[plan[0]].warning in text
        assert "Geldfit" in text and "18 °C" in text
    assert "Geldfit" not in planned(site).text


def test_the_printed_code_opens_the_plan_however_it_is_typed(site):
    code = planned(site).page.select_one(".code").text
    for typed in (code, code.lower().replace("-", " "), f" {code.replace('-', '')}\0"):
        assert "LED bulbs" in find(site, code=typed).text
    site.visitor().consent()  # it has no code
    for typed in ("", "-", code[:-1], "%"):
        assert "do not know that code" in find(site, code=typed).problems[0]


def test_a_lost_link_is_sent_again_but_cannot_flood_or_reveal_anyone(site, mailbox):
    link = planned(site, email="Ann@example.org").values("a.link", "href")[0]
    for _ in range(5):
        site.run("send-due")
        known = find(site, email="ann@EXAMPLE.org").text
    assert [main_link(mail) for mail in mailbox.messages] == [link] * 3
    assert find(site, email="bob@example.org").text == known
    with days_later(2):
        find(site, email="ann@example.org")
        find(site, email="ann@example.org")
        site.run("send-due")
    assert len(mailbox.messages) == 4


def test_a_corrected_address_retires_the_code_too(local_site):
    visitor = planned(local_site, email="typo@example.org")
    code = visitor.page.select_one(".code").text
    visitor.submit({"email": "ann@example.org"}, "#keep details form")
    assert find(local_site, code=code).problems
    assert "LED" in find(local_site, code=visitor.page.select_one(".code").text).text


def test_next_household_leaves_nothing_of_the_last(site):
    visitor = planned(site, email="ann@example.org")
    link, old_form = visitor.values("a.link", "href")[0], visitor.form(selector="#progress")
    visitor.submit(selector=".next-household")
    for path in ("plan", "shop", "home", "plan/calendar.ics", "plan/stop"):
        assert visitor.open(f"/s/advice/{path}").url == "/s/advice"
    assert visitor.values("#email", "autocomplete") == ["off"]
    visitor.consent(study="advice")
    assert not visitor.page.select("[checked]")
    assert visitor.submit({}).response.headers["Cache-Control"] == "no-store"
    assert visitor.page.select("footer .next-household")  # for one that stops halfway
    assert visitor.send(old_form).status == 400
    assert "LED bulbs" in site.visitor().open(link).text


def test_a_code_typed_on_a_shared_tablet_leaves_no_link_behind(local_site):
    code = planned(local_site).page.select_one(".code").text
    tablet = local_site.visitor().open("/s/advice?shared").follow("Find your plan")
    assert tablet.submit({"code": code}).url == "/s/advice/plan"
    assert not [link for link in tablet.values("[href]", "href") if "/my/" in link]
    assert tablet.submit(selector=".next-household").open("/s/advice/plan").url == "/s/advice"


def test_a_lost_link_is_not_that_of_an_experiment_under_way(site, mailbox):
    link = planned(site, email="ann@example.org").values("a.link", "href")[0]
    site.visitor().consent("ann@example.org").answer()
    site.run("send-due")
    find(site, email="ann@example.org")
    site.run("send-due")
    assert [main_link(mail) for mail in mailbox.messages] == [link] * 2
