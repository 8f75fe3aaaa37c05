"""An address is kept for as long as mail is due, and no longer."""

import pytest
from sqlalchemy import select

from tests.support.desk import opened
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from tests.support.stored import filled_tables, on_disk, took_part
from webshop.models.database import db
from webshop.models.participants import Address


def kept_after(site, days, succeeds=True):
    with days_later(days):
        site.run("send-due", succeeds=succeeds)
    with site.app.app_context():
        return sorted(
            email.partition("@")[0] for email in db.session.scalars(select(Address.email))
        )


def test_each_goes_with_its_last_mail(site, mailbox):
    took_part(site, "follow-up@example.org")
    site.visitor().consent("plan@example.org", follow_up=False).answer().finish()
    site.visitor().consent("unfinished@example.org", follow_up=False)
    assert kept_after(site, 0) == ["follow-up", "plan", "unfinished"]  # it can still be corrected
    assert kept_after(site, 0.03) == kept_after(site, 27.9) == ["follow-up", "unfinished"]
    assert kept_after(site, 28.1) == []
    assert b"@example.org" not in on_disk(site)
    answered = site.visitor().open(main_link(mailbox.follow_ups[0])).answer("done")
    assert "Stop all mail" not in answered.follow("See my plan again").text
    assert [row["mail_stopped_at"] for row in site.export()["participants"]] == [""] * 3
    assert "address_use" in filled_tables(site)
    kept_after(site, 59)
    assert "address_use" not in filled_tables(site)


def test_one_that_finishes_after_its_address_went_can_give_it_again(local_site, mailbox):
    site = local_site.with_settings(smtp_url=mailbox.url)
    visitor = site.visitor().consent("ann@example.org", follow_up=False).answer()
    assert kept_after(site, 29) == []
    with days_later(30):
        assert not visitor.finish().values("[name=follow_up]")
        visitor.submit({"email": "ann@example.org"}, "#keep form")
    assert (kept_after(site, 31), len(mailbox.plans)) == ([], 1)


def test_not_while_a_mail_is_held_up_or_a_reminder_is_to_come(site, mailbox):
    opened(site, "remind", follow_up={"reminder_days": 7})
    site.visitor().consent("ann@example.org", study="remind")
    mailbox.reply_to_all = "554 5.7.1 Relay access denied"
    assert kept_after(site, 100, succeeds=False) == ["ann"]
    mailbox.reply_to_all = None
    assert kept_after(site, 101) == ["ann"]
    assert (kept_after(site, 109), len(mailbox.messages)) == ([], 2)


@pytest.mark.parametrize(("days", "flag"), [(20, "1"), (40, "0")])
def test_a_repeat_is_noticed_for_30_days_after(local_site, days, flag):
    local_site.visitor().consent("ann@example.org", follow_up=False).answer().finish()
    assert kept_after(local_site, 1) == kept_after(local_site, days) == []
    with days_later(days):
        local_site.visitor().consent("ANN@example.org")
    assert [row["repeated_address"] for row in local_site.export()["participants"]] == ["0", flag]


def test_an_interactive_plan_keeps_it_30_days_and_can_then_be_given_one_again(site, mailbox):
    opened(site, "rounds", plan={"interactive": True}, follow_up={"next_round": True})
    visitor = site.visitor().consent("ann@example.org", study="rounds").answer()
    visitor.finish(visitor.offered[0])
    assert kept_after(site, 29) == kept_after(site, 58) == ["ann"]
    assert kept_after(site, 60) == []
    with days_later(61):
        back = site.visitor().open(main_link(mailbox.follow_ups[0])).answer("done")
        form = back.open(main_link(mailbox.plans[0])).form(
            {"email": "new@example.org", "follow_up": "yes"}, "#keep form"
        )
        assert "ask you how it went" in back.send(form).send(form).text
        old_link = body(mailbox.plans[0]).split()[-1].replace("/data?", "/data.json?")
        assert "new@" not in back.client.get(old_link).text
    assert kept_after(site, 90) == ["new"]
    assert [mail["To"][:3] for mail in mailbox.follow_ups] == ["ann", "new"]
    assert site.export("rounds")["participants"][0]["address_given"] == "at_start"


def test_the_privacy_page_says_what_holds_for_that_study(local_site):
    opened(local_site, "long", analysis={"keep_for": "10 years"})
    local_site.run("study", "create", "calibration")
    visitor = local_site.visitor()
    text = visitor.open("/s/long").follow("Privacy").text
    assert "10 years" in text and "as soon as no more mail is due" in text
    assert "30 days after our last mail" in visitor.open("/privacy/advice").text
    assert visitor.open("/privacy").status == 200
    assert visitor.open("/privacy/calibration").status == 404  # a draft
