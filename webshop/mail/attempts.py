"""The outbox's account of each try: which mail is next, and what became of it."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, or_, select, update

from webshop.mail.allowance import take_allowance
from webshop.mail.failures import Refused, describe
from webshop.mail.outage import end_outage
from webshop.mail.outbox import queue_reminder
from webshop.models.database import db, now, transaction
from webshop.models.outbox import WITHHELD, Mail, MailKind
from webshop.models.participants import Address, lock_participant

LONGEST_WAIT = timedelta(hours=1)
TRIES_IN_AN_HOUR = 7  # by then it is no longer greylisting
TRIES_IN_TWO_WEEKS = 14 * 24
_NEXT = (
    select(Mail.id)
    .where(Mail.kind == bindparam("kind"), Mail.due_at <= bindparam("due"))
    .where(
        or_(
            Mail.retry_at.is_(None),
            Mail.retry_at <= bindparam("retry"),
            Mail.retry_at > bindparam("too_far"),  # the clock was put back
        )
    )
    .order_by(Mail.due_at)
    .limit(1)
)


def next_due(round_began: datetime) -> int | None:
    """Plans first, since a household is waiting. A round tries no mail twice."""
    moment = now()
    retries = {"retry": min(round_began, moment), "too_far": moment + LONGEST_WAIT}
    for kind in MailKind:
        # A plan is due whatever the clock says.
        due = moment + timedelta(36_500) if kind == MailKind.PLAN else moment
        if found := db.session.connection().scalar(_NEXT, {"kind": kind, "due": due, **retries}):
            return int(found)
    return None


def begin_attempt(round_began: datetime) -> tuple[Mail, str | None] | None:
    """The next mail and its recipient, who is None if it is not to go after all.

    The retry is stored first: a sender that dies loses nothing, and one that cannot write sends
    nothing.
    """
    with transaction():
        mail_id = next_due(round_began)
        if not (mail := mail_id and db.session.get(Mail, mail_id)):
            return None
        lock_participant(mail.trial.participant_id)
        db.session.expire_all()  # what was read before the lock may be out of date
        if not (db.session.get(Mail, mail_id) and mail.due_at):
            return mail, None
        address = db.session.get(Address, mail.trial.participant_id)
        if address is None or (mail.follow_up and mail.follow_up.answered_at):
            mail.due_at = mail.error = None
        elif not (mail.attempts or take_allowance(address.email, mail.kind)):
            mail.due_at, mail.error = None, WITHHELD
        else:
            mail.retry_at = now() + _wait_after(mail.attempts)
            mail.attempts += 1
            return mail, address.email
        return mail, None


def note_sent(mail_id: int, participant_id: int) -> None:
    with transaction():
        lock_participant(participant_id)
        end_outage()
        if mail := db.session.get(Mail, mail_id, populate_existing=True):  # or it was erased
            if mail.due_at:  # or it was cancelled meanwhile
                queue_reminder(mail)
            mail.due_at, mail.sent_at, mail.error = None, now(), None


def note_failure(mail: Mail, error: OSError) -> bool:
    """Returns whether it will be tried again."""
    values: dict[str, object] = {"error": describe(error), "held_up": True}
    if isinstance(error, Refused):
        passing = error.code < 500 and mail.attempts < TRIES_IN_AN_HOUR
        values["held_up"] = not (error.is_about_the_recipient or passing)
        if error.stage == "sender":  # nothing to do with this mail
            values["retry_at"] = None
        elif _is_hopeless(mail, error):
            values["due_at"] = None
    with transaction():
        waiting = update(Mail).where(Mail.id == mail.id, Mail.due_at.is_not(None))
        db.session.execute(waiting.values(**values))
        if isinstance(error, Refused) and error.stage != "sender":
            end_outage()
    return "due_at" not in values


def _is_hopeless(mail: Mail, refusal: Refused) -> bool:
    """A mistyped domain is deferred for ever. So is all mail at a broken server, but that waits."""
    if refusal.code >= 500:
        return refusal.is_about_the_recipient
    if mail.attempts < TRIES_IN_TWO_WEEKS:
        return False
    others_go = select(Mail.id).where(Mail.sent_at > now() - timedelta(days=1)).limit(1)
    return refusal.is_about_the_recipient or bool(db.session.scalar(others_go))


def _wait_after(attempts: int) -> timedelta:
    return min(timedelta(minutes=2 ** min(attempts, 6)), LONGEST_WAIT)
