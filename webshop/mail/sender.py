"""Sending what is due. Any number of senders can share the outbox."""

import logging
import re
import smtplib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update

from webshop.errors import UserError
from webshop.mail.compose import compose
from webshop.mail.outbox import queue_reminder
from webshop.mail.transports import NO_WAY_OUT, Deliver, has_way_out, open_transport
from webshop.models.database import db, now, transaction
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Address
from webshop.settings import Settings

log = logging.getLogger(__name__)

# A claim only postpones a mail, so one whose sender dies goes by itself when this has passed.
CLAIM = timedelta(minutes=10)
LONGEST_WAIT = timedelta(hours=1)
# Enhanced status codes (RFC 3463), and the words of servers that give none.
NO_SUCH_RECIPIENT = re.compile(rb"5\.(1\.(1|2|3|6|10)|2\.1)\b")
OUR_FAULT = re.compile(rb"^5\.[3-7]\.|sender|relay|auth|helo|limit", re.IGNORECASE)
_NEXT_DUE = (
    select(Mail.id)
    .where(Mail.due_at <= bindparam("moment"))
    .order_by(Mail.due_at)
    .limit(1)
    .with_for_update(skip_locked=True)
)


@dataclass
class Round:
    sent: Counter[MailKind] = field(default_factory=Counter)
    deferred: int = 0
    refused: int = 0


def send_due(settings: Settings) -> Round:
    if not has_way_out(settings):
        raise UserError(NO_WAY_OUT)
    outcome, started = Round(), now()
    waiting = _next_due(started)
    db.session.commit()  # hold no lock while connecting
    if waiting is None:
        return outcome
    try:
        with open_transport(settings) as deliver:
            while mail := _claim(started):
                _send(mail, deliver, settings, outcome)
    except OSError as error:  # smtplib's errors included
        raise UserError(
            f"MAIL IS NOT BEING SENT: {_describe(error)}. It stays queued, and will be tried again."
        ) from None
    return outcome


def _next_due(moment: datetime) -> int | None:
    return db.session.connection().scalar(_NEXT_DUE, {"moment": moment})


def _claim(moment: datetime) -> Mail | None:
    with transaction():
        if (mail_id := _next_due(moment)) is None:
            return None
        mail = db.session.get_one(Mail, mail_id, populate_existing=True)
        mail.due_at = max(moment, now()) + CLAIM
        mail.attempts += 1
        return mail


def _send(mail: Mail, deliver: Deliver, settings: Settings, outcome: Round) -> None:
    address = db.session.get(Address, mail.trial.participant_id)
    answered = mail.follow_up and mail.follow_up.answered_at
    if address is None or answered:  # either can have happened a moment ago
        _settle(mail, due_at=None)
        return
    message = compose(mail, address.email, settings)
    db.session.commit()  # hold no snapshot while the other side takes its time
    try:
        deliver(message)
    except OSError as error:
        about_this_mail = isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError)
        reason = _describe(error)
        if _is_refused_for_good(error):
            _settle(mail, due_at=None, error=reason)
            outcome.refused += 1
        else:
            wait = min(timedelta(minutes=2 ** min(mail.attempts - 1, 6)), LONGEST_WAIT)
            _settle(mail, due_at=now() + wait, error=reason)
            outcome.deferred += 1
        if not about_this_mail:
            raise
        log.warning("Mail %s was not sent: %s", mail.id, reason)
    else:
        with transaction():
            mail.due_at, mail.sent_at, mail.error = None, now(), None
            queue_reminder(mail)
        outcome.sent[MailKind(mail.kind)] += 1


def _settle(mail: Mail, **values: object) -> None:
    """A mail that was cancelled while it was being sent stays cancelled."""
    with transaction():
        waiting = update(Mail).where(Mail.id == mail.id, Mail.due_at.is_not(None))
        db.session.execute(waiting.values(**values))


def _is_refused_for_good(error: OSError) -> bool:
    """A 5xx for the recipient, unless it is about us: servers report those at that point too."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused):
        return False
    [(code, text)] = error.recipients.values()
    words = re.sub(rb"\S+@\S+", b"", text)
    about_us = code in (530, 535) or OUR_FAULT.search(words)
    return code >= 500 and bool(NO_SUCH_RECIPIENT.match(text) or not about_us)


def _describe(error: OSError) -> str:
    """Without the server's own words on a recipient, which repeat the address."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, _)] = error.recipients.values()
        return f"the mail server answered {code} to the recipient"
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "the mail server refused the user name or password in WATTNEXT_SMTP_URL"
    if isinstance(error, smtplib.SMTPSenderRefused):
        return f"the mail server answered {error.smtp_code} to WATTNEXT_MAIL_FROM, {error.sender}"
    if isinstance(error, smtplib.SMTPResponseException):
        return f"the mail server answered {error.smtp_code}"
    return f"it could not be handed over ({error})"
