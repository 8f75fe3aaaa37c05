"""Erasing participants, with all that they said and did."""

from contextlib import suppress

from sqlalchemy import ColumnElement, delete, func, select

from webshop.journey.trials import Erased, changing
from webshop.models.copies import delete_mail_files, delete_results
from webshop.models.database import db
from webshop.models.desk import forget_reasons, log
from webshop.models.outbox import Mail
from webshop.models.participants import Address, Household, Participant, Trial
from webshop.models.records import (
    Answer,
    Choice,
    Event,
    FieldAnswer,
    FollowUp,
    Judgement,
    Report,
    Response,
)
from webshop.models.scrub import scrub
from webshop.models.studies import lock_study
from webshop.models.wishes import WishKind, note_wish


def withdraw(trial: Trial, by: str | None = None) -> None:
    """All that stays is a count for its arm, which a report of the study must give."""
    participant = trial.participant
    with suppress(Erased), changing(trial):
        study, arm = participant.study, participant.arms[0] if _was_assigned(trial) else ""
        lock_study(study)
        study.withdrawn = study.withdrawn | {arm: study.withdrawn.get(arm, 0) + 1}
        note_wish(participant, WishKind.ERASE)
        log(f"erased participant {participant.id}", study.name, by=by)
        delete_results(study.name)
        forget_reasons(study.name, participant.id)
        erase_participants(Participant.id == participant.id)
    scrub()


def erase_participants(*which: ColumnElement[bool]) -> None:
    """Call inside a transaction."""
    people = select(Participant.id).where(*which)
    trials = select(Trial.id).where(Trial.participant_id.in_(people))
    follow_ups = select(FollowUp.id).where(FollowUp.trial_id.in_(trials))
    ends = select(func.min(Participant.household_id), func.max(Participant.household_id))
    first, last = db.session.execute(ends.where(*which)).one()
    if first is None:
        return
    tried = select(Mail.message_key).where(Mail.trial_id.in_(trials), Mail.attempts > 0)
    delete_mail_files(db.session.scalars(tried))
    # A household may take part in another study too.
    in_use = select(Participant.id).where(Participant.household_id == Household.id).exists()
    of_trials = (Mail, FollowUp, Answer, Judgement, Choice, Event, Response, FieldAnswer)
    for statement in (
        delete(Report).where(Report.follow_up_id.in_(follow_ups)),
        *(delete(table).where(table.trial_id.in_(trials)) for table in of_trials),
        delete(Trial).where(Trial.participant_id.in_(people)),
        delete(Address).where(Address.participant_id.in_(people)),
        delete(Participant).where(*which),
        delete(Household).where(Household.id.between(first, last), ~in_use),
    ):
        db.session.execute(statement.execution_options(synchronize_session=False))


def _was_assigned(trial: Trial) -> bool:
    own = Trial.participant_id == trial.participant_id
    return bool(db.session.scalar(select(Trial.id).where(own, Trial.arm.is_not(None)).limit(1)))
