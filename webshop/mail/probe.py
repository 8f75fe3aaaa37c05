"""Trying the mail server, at once and past the outbox."""

from webshop.errors import UserError
from webshop.mail.addresses import normalised
from webshop.mail.compose import headed
from webshop.mail.failures import Refused, describe, servers_words
from webshop.mail.links import site_url
from webshop.mail.outage import current_outage, end_outage, note_outage
from webshop.mail.transports import NO_WAY_OUT, has_way_out, mail_folder, open_transport
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.outbox import new_message_key
from webshop.models.site import SERVED_SMTP, site_value
from webshop.settings import Settings


def send_test(settings: Settings, typed: str) -> str:
    """Returns what to tell the one who asked."""
    if not (recipient := normalised(typed.strip())):
        raise UserError("Enter an e-mail address like name@example.org.")
    if not has_way_out(settings):
        raise UserError(NO_WAY_OUT)
    message = headed(settings, "Wattnext", recipient, "A test from Wattnext", new_message_key())
    message.set_content(f"Mail works. Links in households' mail start with {site_url(settings)}\n")
    db.session.commit()
    try:
        with open_transport(settings) as deliver:
            deliver(message)
    except OSError as error:
        words = servers_words(error)[:500]
        is_the_sites = site_value(SERVED_SMTP) != ""  # or a command is only trying a server out
        if is_the_sites and (not isinstance(error, Refused) or error.blame == "us"):
            note_outage(describe(error))
            words = (
                f"{words}\nThe desk and /health report this until a mail or a test goes.".strip()
            )
        raise UserError(
            f"The test mail was not sent: {describe(error)}.\n{words}".strip()
        ) from None
    with transaction():
        end_outage()
        log("sent a test mail")
    if not settings.smtp_url:
        return f"No mail server is set, so the test mail was written to {mail_folder(settings)}."
    return "The mail server accepted the test mail. Check that it arrives, and not as spam."


def check_connection(settings: Settings) -> None:
    """Logs in and leaves, so that an expired password shows before any mail needs it."""
    outage = current_outage()
    db.session.commit()
    if not settings.smtp_url or (outage and outage.is_pausing):
        return
    try:
        with open_transport(settings):
            pass
    except OSError as error:
        note_outage(reason := describe(error))
        raise UserError(f"MAIL CANNOT BE SENT: {reason}.") from None
    if outage:
        with transaction():
            end_outage()
