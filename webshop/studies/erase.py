"""Deleting a study's households, or the whole study. Call these inside a transaction."""

from sqlalchemy import delete

from webshop.journey.withdraw import erase_participants
from webshop.models.copies import delete_results
from webshop.models.database import db
from webshop.models.desk import forget_reasons
from webshop.models.participants import Invitation, Participant
from webshop.models.people import PeopleVersion
from webshop.models.studies import Logo, Study


def erase_simulated(study: Study) -> None:
    erase_participants(Participant.study_id == study.id, Participant.simulated.is_(True))
    db.session.execute(delete(PeopleVersion).filter_by(study_id=study.id, simulated=True))
    study.arrived, study.enrolled, study.assigned = 0, 0, 0
    study.turns, study.withdrawn = {}, {}


def erase_study(study: Study) -> None:
    erase_participants(Participant.study_id == study.id)
    forget_reasons(study.name)
    delete_results(study.name)
    for table in (Invitation, Logo, PeopleVersion):
        db.session.execute(delete(table).where(table.study_id == study.id))
    db.session.delete(study)
