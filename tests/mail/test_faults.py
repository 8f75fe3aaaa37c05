"""The outbox, when the mail server, the clock or an address misbehaves."""

import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from threading import Event

import psycopg
import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.support.desk import opened, researcher
from tests.support.programs import wait_for
from tests.support.site import days_later
from tests.support.smtp import body, main_link
from webshop.errors import UserError
from webshop.jobs import ticks
from webshop.mail import attempts, compose, sender, transports
from webshop.mail.probe import check_connection
from webshop.mail.turn import SENDER_LOCK
from webshop.settings import Settings

MINUTE, HOUR = 1 / 24 / 60, 1 / 24


@pytest.fixture
def mailing(local_site, mailbox):
    return local_site.with_settings(smtp_url=mailbox.url)


def finish(site, *names):
    for name in names:
        site.visitor().consent(f"{name}@example.org", follow_up=False).answer().finish()


def send(site):
    with site.app.app_context():
        return sender.send_due(site.settings)


def tick(site):
    with site.app.app_context():
        sender.send_unless_busy(site.settings, lambda: True)


def health(site):
    response = site.app.test_client().get("/health")
    assert response.status_code == (503 if response.json["troubles"] else 200)
    return response.json["troubles"].get("mail", "ok")


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_an_expired_password_shows_everywhere_and_loses_nothing(site, mailbox):
    logins, password = [], b"new"

    def check(server, session, envelope, mechanism, login):
        logins.append(login)
        return AuthResult(success=login.password == password, handled=False)

    mailbox.start(authenticator=check, auth_require_tls=False)
    site = site.with_settings(smtp_url=mailbox.url.replace("//", "//me:old@"))
    site.visitor().consent("ann@example.org")
    assert health(site) == "ok"
    with days_later(29):
        with pytest.raises(UserError, match="refused the user name or password"):
            tick(site)
        tried = len(logins)
        tick(site.with_settings())  # another worker leaves the server alone too
        assert len(logins) == tried
    with days_later(60):
        assert "refused the user name or password" in health(site)
        assert "refused the user name or password" in researcher(site).open("/desk").text
        password = b"old"
        tick(site)
        assert (len(mailbox.follow_ups), health(site)) == (1, "ok")


def test_retries_back_off_but_never_beyond_an_hour(mailing, mailbox):
    finish(mailing, "ann")
    mailbox.reply_to_all, tried, states = "451 4.7.1 Greylisted", [], {}
    for minute in range(200):
        with days_later(minute * (1.001 * MINUTE)):
            if send(mailing).deferred:
                tried.append(minute)
                states[minute] = health(mailing)
    assert tried == [0, 1, 3, 7, 15, 31, 63, 123, 183]
    assert states[31] == "ok" and "451 4.7.1" in states[63]


@pytest.mark.parametrize(
    ("replies", "others_go", "given_up"),
    [
        (["450 4.1.2 Domain not found"] * 3, False, True),
        (["451 4.3.0 Broken"] * 3, False, False),
        (["550 Go away"] * 3, True, True),
        (["554 5.7.1 Relay access denied"] * 3, True, False),
        (["554 5.7.1 Relay access denied"] * 2 + ["450 Greylisted"], True, False),
    ],
)
def test_lasting_failure_ends_a_bad_address_but_not_a_fault_of_ours(
    mailing, mailbox, monkeypatch, replies, others_go, given_up
):
    monkeypatch.setattr(attempts, "TRIES_IN_TWO_WEEKS", len(replies))
    finish(mailing, "ann", *["bob"] * others_go)
    for hour, reply in enumerate(replies):
        mailbox.refusals = {"ann@example.org": reply}
        with days_later(hour * HOUR):
            send(mailing)
    mailbox.refusals = {}
    with days_later(1):
        assert (send(mailing).sent.total(), health(mailing)) == (not given_up, "ok")


def test_many_addresses_that_break_the_connection_starve_no_one(mailing, mailbox):
    with days_later(-29):
        for name in [*"abcdefg", "fine"]:
            mailing.visitor().consent(f"{name}@example.org")
    mailbox.hangs_up_on = {f"{name}@example.org" for name in "abcdefg"}
    for minutes in (0, 2, 6):
        with days_later(minutes * MINUTE), suppress(UserError):
            tick(mailing)
    assert [mail["To"] for mail in mailbox.messages] == ["fine@example.org"]


def test_an_outage_shows_and_clears_with_no_mail_waiting(mailing, mailbox):
    mailbox.stop()
    with mailing.app.app_context(), pytest.raises(UserError):
        check_connection(mailing.settings)
    assert "held up" in health(mailing)
    mailbox.start()
    with days_later(HOUR), mailing.app.app_context():
        check_connection(mailing.settings)
    assert (health(mailing), mailbox.messages) == ("ok", [])


@pytest.mark.slow
def test_a_command_without_the_sites_mail_server_uses_up_no_mail(mailing, local_site, mailbox):
    with mailing.serve():
        pass
    finish(mailing, "ann")
    assert "NOT BEING SENT" in local_site.run("send-due", succeeds=False)
    assert send(mailing).sent.total() == 1


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_sender_that_loses_its_lock_stops(site, mailbox):
    def cut_the_lock():
        mailbox.while_receiving = None
        with psycopg.connect(site.settings.database_url) as connection:
            ours = "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE objid = %s"
            connection.execute(ours, [SENDER_LOCK])

    finish(site, *"abc")
    mailbox.while_receiving = cut_the_lock
    assert "database is not available" in site.run("send-due", succeeds=False)
    assert len(mailbox.messages) == 1
    site.run("send-due")
    assert len({mail["To"] for mail in mailbox.messages}) == len(mailbox.messages) == 3


def test_an_address_that_breaks_the_connection_or_the_template_holds_up_no_one(
    mailing, mailbox, monkeypatch
):
    def picky(mail, recipient, settings):
        assert recipient != "odd@example.org"
        return compose.compose(mail, recipient, settings)

    finish(mailing, "rude", "odd", "fine")
    mailbox.hangs_up_on = {"rude@example.org"}
    with monkeypatch.context() as patch:
        patch.setattr(sender, "compose", picky)
        assert send(mailing).deferred == 2
    assert [mail["To"] for mail in mailbox.messages] == ["fine@example.org"]
    assert "held up" in health(mailing)
    mailbox.hangs_up_on = set()
    with days_later(2 * MINUTE):
        assert (send(mailing).sent.total(), health(mailing)) == (2, "ok")


def test_a_slow_server_and_a_clock_that_jumps_ahead_give_no_second_copy(site, mailbox):
    receiving, carry_on = Event(), Event()
    mailbox.while_receiving = lambda: (receiving.set(), carry_on.wait(30))
    finish(site, "ann")
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(send, site)
        receiving.wait(30)
        with days_later(1):
            tick(site)
        carry_on.set()
    assert first.result().sent.total() == len(mailbox.messages) == 1


def test_a_time_out_after_the_last_dot_is_retried_with_the_same_message_id(
    mailing, mailbox, monkeypatch
):
    finish(mailing, "ann")
    mailbox.while_receiving = lambda: time.sleep(0.3)
    with monkeypatch.context() as patch:
        patch.setattr(transports, "DELIVERY_TIMEOUT_SECONDS", 0.1)
        assert send(mailing).deferred == 1
    with days_later(2 * MINUTE):
        send(mailing)
    first, second = mailbox.messages
    assert first["Message-ID"] == second["Message-ID"]


def test_plans_and_retries_go_after_the_clock_is_put_back(site, mailbox):
    with days_later(400):
        finish(site, "busy", "fine")
        mailbox.stop()
        with pytest.raises(UserError):
            tick(site)
        mailbox.start()
        mailbox.reply_to_all = "451 Later"
        send(site)
        finish(site, "new")
    mailbox.reply_to_all = None
    tick(site)
    assert len(mailbox.plans) == 3


@pytest.mark.parametrize("days", [-3, 20_000])
def test_the_scheduler_ticks_on_after_the_clock_changes(monkeypatch, days):
    monkeypatch.setattr(ticks, "TICK", tick := timedelta(seconds=0.05))
    done = []
    scheduler = ticks.start_ticking({lambda: done.append(1): tick})
    try:
        wait_for(lambda: done)
        with days_later(days):
            before = len(done)
            wait_for(lambda: len(done) > before + 2, 5)
            assert len(done) < before + 100
    finally:
        scheduler.shutdown()


def test_after_a_long_outage_the_reminder_still_comes_a_week_after_the_follow_up(site, mailbox):
    opened(site, "remind", follow_up={"reminder_days": 7})
    site.visitor().consent("ann@example.org", study="remind")
    for days, expected in ((90, 1), (90.1, 1), (96.9, 1), (97.1, 2), (200, 2)):
        with days_later(days):
            send(site)
        assert len(mailbox.messages) == expected


def test_mail_that_is_over_an_hour_late_is_trouble(mailing):
    finish(mailing, "ann")
    with days_later(1.1 * HOUR):
        assert "over an hour late" in health(mailing)


@pytest.mark.parametrize("offers_tls", [True, False])
def test_off_loopback_nothing_goes_without_starttls(
    mailing, mailbox, tmp_path, monkeypatch, offers_tls
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    mailbox.start(tls_context=context if offers_tls else None)
    monkeypatch.setattr(transports, "is_loopback", lambda host: False)
    finish(mailing, "ann")
    assert ("certificate" if offers_tls else "STARTTLS") in mailing.run("send-due", succeeds=False)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    mailing.run("send-due", succeeds=offers_tls)
    assert len(mailbox.messages) == offers_tls


def test_the_rate_holds_for_all_senders_together(site, mailbox):
    paced, times = site.with_settings(mail_per_minute="600"), []
    mailbox.while_receiving = lambda: times.append(time.monotonic())
    finish(paced, *"abcd")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, [paced] * 4))
    assert len(times) == 4 and times[-1] - times[0] >= 0.3


def test_a_server_elsewhere_gets_30_a_minute_by_default(tmp_path):
    assert Settings(tmp_path, smtp_url="smtp://example.org").seconds_between_mails == 2
    with pytest.raises(UserError, match="whole number"):
        Settings(tmp_path, mail_per_minute="fast")
    with pytest.raises(UserError, match="ASCII"):
        Settings(tmp_path, smtp_url="smtp://me:caf%C3%A9@example.org")


def test_a_stranger_cannot_be_flooded_by_any_spelling_or_by_withdrawing_in_between(site, mailbox):
    spellings = ["a.nn@gmail.com", "Ann@GMAIL.com", "ann+1@gmail.com", "ann@googlemail.com"]
    for day, expected in ((0, 5), (1, 10), (2, 10)):
        with days_later(day):
            for number in range(6):
                visitor = site.visitor().consent(spellings[number % 4], False).answer().finish()
                send(site)
                if number % 2:
                    visitor.open("/s/tailoring/plan/withdraw").submit({"sure": "yes"})
        assert len(mailbox.messages) == expected
    assert "withheld" in site.run("study", "status", "tailoring")


def test_a_mail_has_both_parts_and_unsubscribes_in_one_click(mailing, mailbox):
    mailing.visitor().consent("ann@example.org").answer().finish()
    send(mailing)
    [mail] = mailbox.messages
    assert main_link(mail) in body(mail, "html")
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, one_click = mail["List-Unsubscribe"].strip("<>"), {"List-Unsubscribe": "One-Click"}
    assert mailing.app.test_client().post(link, data=one_click).status_code == 200
    with days_later(29):
        assert send(mailing).sent.total() == 0


def test_the_desk_and_a_command_send_a_test_mail(site, mailbox):
    desk = researcher(site).open("/desk/mail")
    assert "like name@example.org" in desk.press("test", email="ann\r\nBcc: b@example.org").refusal
    mailbox.reply_to_all = "554 5.7.1 Relay access denied"
    assert "Relay access denied" in desk.press("test", email="ann@example.org").refusal
    mailbox.reply_to_all = None
    assert "accepted" in desk.press("test", email="ann@example.org").text
    site.run("send-test", "bob@example.org")
    assert [mail["To"] for mail in mailbox.messages] == ["ann@example.org", "bob@example.org"]
