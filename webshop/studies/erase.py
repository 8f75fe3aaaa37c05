"""Deleting households that are not real. Call these inside a transaction."""

from sqlalchemy import delete, select

from webshop.models.database import db
from webshop.models.outbox import Mail
from webshop.models.participants import Address, Household, Invitation, Participant, Trial
from webshop.models.records import Answer, Choice, Event, FieldAnswer, FollowUp, Report, Response
from webshop.models.studies import Logo, Study


def erase_simulated(study: Study) -> None:
    own = (Participant.study_id == study.id, Participant.simulated)
    people = select(Participant.id).where(*own)
    trials = select(Trial.id).where(Trial.participant_id.in_(people))
    follow_ups = select(FollowUp.id).where(FollowUp.trial_id.in_(trials))
    households = db.session.scalars(select(Participant.household_id).where(*own)).all()
    of_trials = (Mail, FollowUp, Answer, Choice, Event, Response, FieldAnswer)
    statements = [
        delete(Report).where(Report.follow_up_id.in_(follow_ups)),
        *(delete(table).where(table.trial_id.in_(trials)) for table in of_trials),
        delete(Trial).where(Trial.participant_id.in_(people)),
        delete(Address).where(Address.participant_id.in_(people)),
        delete(Participant).where(*own),
    ]
    if households:  # a previewing researcher's browser may also be a real household
        in_use = select(Participant.id).where(Participant.household_id == Household.id).exists()
        span = Household.id.between(min(households), max(households))
        statements.append(delete(Household).where(span, ~in_use))
    for statement in statements:
        db.session.execute(statement.execution_options(synchronize_session=False))
    study.arrived, study.enrolled, study.assigned, study.turns = 0, 0, 0, {}


def erase_study(study: Study) -> None:
    erase_simulated(study)
    for table in (Invitation, Logo):
        db.session.execute(delete(table).where(table.study_id == study.id))
    db.session.delete(study)
