import email
import email.policy
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from tests.support.site import days_later
from tests.support.smtp import main_link
from webshop.mail.sender import send_due

MINUTE = 1 / 24 / 60


def finish(site, *names):
    for name in names:
        site.visitor().consent(f"{name}@example.org", follow_up=False).answer().finish()


def test_a_local_site_without_smtp_writes_eml_files(local_site):
    finish(local_site, "ann")
    assert "1 plan(s)" in local_site.run("send-due")
    [path] = (local_site.settings.instance / "mail").iterdir()
    mail = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    assert (path.suffix, mail["To"]) == (".eml", "ann@example.org")
    assert mail["Date"] and mail["Message-ID"]


def test_a_public_site_without_smtp_keeps_mail_and_says_so(local_site, mailbox):
    finish(local_site, "ann")
    public = local_site.with_settings(base_url="https://example.org/energy")
    assert "MAIL IS NOT BEING SENT" in public.run("send-due", succeeds=False)
    assert not (public.settings.instance / "mail").exists()
    public.with_settings(smtp_url=mailbox.url).run("send-due")
    assert main_link(mailbox.plans[0]).startswith("https://example.org/energy/my/")


def test_a_command_without_the_servers_settings_leaves_a_public_sites_mail_queued(local_site):
    finish(local_site, "ann")
    with local_site.with_settings(base_url="https://example.org").serve():
        assert "MAIL IS NOT BEING SENT" in local_site.run("send-due", succeeds=False)


@pytest.mark.parametrize(
    ("reply", "tried_again"),
    [
        ("504 5.5.2 <wattnext@localhost>: Sender address rejected", True),
        ("550 5.1.0 <wattnext@localhost>: Sender address rejected", True),
        ("550 Sender verify failed", True),
        ("550 5.4.5 Daily sending quota exceeded", True),
        ("550 Daily sending quota exceeded", True),
        ("550 Administrative prohibition", True),
        ("550 5.4.1 Recipient address rejected: Access denied", False),
        ("550 Requested action not taken: mailbox unavailable", False),
        ("550 5.1.1 User unknown in relay recipient table", False),
        ("550 <author@example.org>: no such user", False),
    ],
)
def test_a_5xx_about_us_is_not_held_against_the_recipient(local_site, mailbox, reply, tried_again):
    site = local_site.with_settings(smtp_url=mailbox.url)
    finish(site, "author")
    mailbox.refusals = {"author@example.org": reply}
    site.run("send-due", succeeds=not tried_again)
    mailbox.refusals = {}
    with days_later(2 * MINUTE):
        site.run("send-due")
    assert len(mailbox.plans) == tried_again


def test_mail_waits_while_the_server_is_down(site, mailbox):
    finish(site, "ann")
    mailbox.stop()
    assert "stays queued" in site.run("send-due", succeeds=False)
    mailbox.start()
    site.run("send-due")
    assert len(mailbox.plans) == 1


def test_a_refused_recipient_holds_up_no_one_and_only_a_4xx_is_tried_again(site, mailbox, caplog):
    finish(site, "gone", "busy", "relayed", "fine")
    mailbox.refusals = {
        "gone@example.org": "550 5.1.1 gone@example.org is unknown",
        "busy@example.org": "451 4.7.1 Greylisted",
        "relayed@example.org": "554 5.7.1 Relay access denied",  # our fault, not the address's
    }
    output = site.run("send-due", succeeds=False)
    assert [mail["To"] for mail in mailbox.plans] == ["fine@example.org"]
    assert "@example.org" not in output + "".join(
        record.getMessage() for record in caplog.records if record.name.startswith("webshop")
    )
    mailbox.refusals = {}
    with days_later(2 * MINUTE):
        site.run("send-due")
    assert sorted(mail["To"][:4] for mail in mailbox.plans) == ["busy", "fine", "rela"]


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_mail_goes_once_a_wrong_password_is_put_right(site, mailbox):
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"p@ss", handled=False)

    mailbox.start(authenticator=check, auth_require_tls=False)
    finish(site, "ann")
    wrong = site.with_settings(smtp_url=mailbox.url.replace("//", "//me:expired@"))
    assert "refused the user name or password" in wrong.run("send-due", succeeds=False)
    site.with_settings(smtp_url=mailbox.url.replace("//", "//me:p%40ss@")).run("send-due")
    assert len(mailbox.plans) == 1


def test_tls_needs_a_trusted_certificate(local_site, mailbox, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    mailbox.start(ssl_context=context)
    site = local_site.with_settings(smtp_url=mailbox.url.replace("smtp:", "smtps:"))
    finish(site, "ann")
    assert "certificate verify failed" in site.run("send-due", succeeds=False)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    site.run("send-due")
    assert len(mailbox.plans) == 1


def test_four_senders_at_once_send_each_mail_once(site, mailbox):
    for number in range(20):
        site.visitor().consent(f"h{number}@example.org")

    def send(_):
        with site.app.app_context():
            return send_due(site.settings).sent.total()

    with days_later(29), ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(send, range(4))) == 20
    assert len({mail["To"] for mail in mailbox.messages}) == len(mailbox.messages) == 20
