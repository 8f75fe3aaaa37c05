"""The outbox's account of each try: which mail is next, and what became of it."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, or_, select, update

from webshop.mail.allowance import take_allowance
from webshop.mail.failures import Refused, Unwritable, describe
from webshop.mail.outage import end_outage
from webshop.mail.outbox import queue_reminder
from webshop.models.database import db, now, transaction
from webshop.models.outbox import WITHHELD, Mail, MailKind
from webshop.models.participants import address_of, lock_participant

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
_AFRESH = select(Mail).where(Mail.id == bindparam("mail")).execution_options(populate_existing=True)
_CHANGE = update(Mail).where(Mail.id == bindparam("mail"))


def next_due(round_began: datetime) -> int | None:
    """Plans first, since a household is waiting. No retry is later than the round's start."""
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
        if not (mail := mail_id and db.session.scalar(_AFRESH, {"mail": mail_id})):
            return None
        lock_participant(mail.trial.participant_id)
        if db.engine.name != "sqlite" and next_due(round_began) != mail_id:
            return mail, None  # it was cancelled while we waited for that lock
        address = address_of(mail.trial.participant_id)
        if address is None or (mail.follow_up and mail.follow_up.answered_at):
            mail.due_at = mail.error = None
        elif not (mail.attempts or take_allowance(address.email, mail.kind)):
            mail.due_at, mail.error = None, WITHHELD
        else:
            retry_at = now() + _wait_after(mail.attempts)
            _change(mail.id, retry_at=retry_at, attempts=mail.attempts + 1)
            return mail, address.email
        return mail, None


def note_sent(mail_id: int, participant_id: int, kind: MailKind) -> None:
    with transaction():
        lock_participant(participant_id)
        end_outage()
        if kind == MailKind.FOLLOW_UP:
            mail = db.session.scalar(_AFRESH, {"mail": mail_id})
            if mail and mail.due_at:  # or it was erased or cancelled meanwhile
                queue_reminder(mail)
        _change(mail_id, due_at=None, sent_at=now(), error=None)


def _change(mail_id: int, **values: object) -> None:
    db.session.connection().execute(_CHANGE, {"mail": mail_id, **values})


def note_failure(mail: Mail, error: OSError) -> bool:
    """Returns whether it will be tried again."""
    reason, refusal = describe(error), error if isinstance(error, Refused) else None
    streak = 1 + mail.streak * (reason == mail.error)
    blame = refusal.blame if refusal else "us" if isinstance(error, Unwritable) else "unclear"
    for_good = bool(refusal and refusal.code >= 500)
    greylisting = bool(refusal) and not for_good and streak < TRIES_IN_AN_HOUR
    held_up = blame == "us" or (blame == "unclear" and not greylisting)
    values: dict[str, object] = {"error": reason, "streak": streak, "held_up": held_up}
    # A mistyped domain is deferred for ever. So is all mail at a broken server, but that waits.
    worn_out = streak >= TRIES_IN_TWO_WEEKS and blame != "us"
    if (blame == "recipient" and (for_good or worn_out)) or (worn_out and _other_mail_goes()):
        values["due_at"] = None
    with transaction():
        if refusal and refusal.stage == "sender":  # nothing to do with this mail
            values["retry_at"] = None
        elif refusal:
            end_outage()
        waiting = update(Mail).where(Mail.id == mail.id, Mail.due_at.is_not(None))
        db.session.execute(waiting.values(**values))
    return "due_at" not in values


def _other_mail_goes() -> bool:
    lately = select(Mail.id).where(Mail.sent_at > now() - timedelta(days=1))
    return bool(db.session.scalar(lately.limit(1)))


def _wait_after(attempts: int) -> timedelta:
    return min(timedelta(minutes=2 ** min(attempts, 6)), LONGEST_WAIT)
