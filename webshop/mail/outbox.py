"""Queueing mail. Call these inside the transaction that gives the reason for it."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select, update

from webshop.designs.steps import ComeBack
from webshop.models.database import db, insert_row, now
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Trial
from webshop.models.records import Event, FollowUp

# Built once: every step runs it.
_POSTPONE = (
    update(Mail)
    .where(
        Mail.trial_id.in_(select(Trial.id).where(Trial.participant_id == bindparam("participant"))),
        Mail.is_of(MailKind.FOLLOW_UP),
    )
    .where(Mail.attempts == 0, Mail.due_at.is_not(None))
    .values(due_at=bindparam("due"))
)


def queue_plan(trial: Trial) -> None:
    _queue(trial, MailKind.PLAN, now())


def welcome_back_at(trial: Trial, step: ComeBack) -> datetime:
    """Counted from the end of the first visit."""
    last = db.session.scalars(select(func.max(Event.at)).filter_by(trial_id=trial.id)).one()
    return last + timedelta(step.days)


def queue_invitation(trial: Trial, step: ComeBack) -> None:
    _queue(trial, MailKind.INVITATION, welcome_back_at(trial, step))


def queue_follow_up(trial: Trial, visit: datetime) -> None:
    follow_up = insert_row(FollowUp, trial_id=trial.id)
    _queue(trial, MailKind.FOLLOW_UP, visit + _delay(trial), follow_up)


def queue_reminder(sent: Mail) -> None:
    """Counted from when the follow-up really went, so that the two never arrive together."""
    if not (days := sent.trial.design.follow_up.reminder_days):
        return
    queued = (Mail.follow_up_id == sent.follow_up_id, Mail.is_of(MailKind.REMINDER))
    if not db.session.scalar(select(Mail.id).where(*queued)):
        _queue(sent.trial, MailKind.REMINDER, now() + timedelta(days), sent.follow_up_id)


def count_follow_up_from_now(trial: Trial) -> None:
    """A household that carries on days later still gets the full time to act on its plan."""
    if trial.participant.follow_up_consented_at:
        db.session.connection().execute(
            _POSTPONE, {"participant": trial.participant_id, "due": now() + _delay(trial)}
        )


def cancel(trial: Trial, *kinds: MailKind) -> None:
    """In any of the participant's rounds."""
    trials = select(Trial.id).where(Trial.participant_id == trial.participant_id)
    waiting = (Mail.trial_id.in_(trials), Mail.is_of(*kinds), Mail.due_at.is_not(None))
    db.session.execute(update(Mail).where(*waiting).values(due_at=None, error=None))


def _queue(trial: Trial, kind: MailKind, due: datetime, follow_up: int | None = None) -> None:
    due_at = None if trial.participant.simulated else due
    insert_row(Mail, trial_id=trial.id, kind=kind, due_at=due_at, follow_up_id=follow_up)


def _delay(trial: Trial) -> timedelta:
    return timedelta(days=trial.design.follow_up.days)
