"""A study's rankers learn from other households. A simulated study learns only from its own."""

from datetime import timedelta

from sqlalchemy import delete, select

from webshop.errors import UserError
from webshop.models.database import db, now, snapshot, transaction
from webshop.models.desk import log
from webshop.models.participants import Trial
from webshop.models.people import PeopleVersion, current_people
from webshop.models.studies import Study, all_studies, materials
from webshop.recommenders.teaching import teach
from webshop.studies.people_evidence import evidence_digest, lessons_for

PAUSE = timedelta(hours=1)  # between versions that no one asked for
STRAGGLERS = timedelta(days=30)  # after the last invitation to come back


def train_people(study: Study) -> None:
    """Makes the version that its households get from now on. Call it outside a transaction."""
    if "people" not in study.design.parts:
        return
    snapshot()
    db.session.refresh(study)
    name, basis, evidence = study.name, _basis(study), evidence_digest(study)
    measures = tuple(materials(study.current_scale_id()).catalogue.by_id)
    traits, lessons = tuple(scale.name for scale in study.design.traits), lessons_for(study)
    db.session.commit()  # hold no snapshot while computing
    content = teach(lessons, measures, traits).pack()
    with transaction():
        same = select(Study).filter_by(name=name).execution_options(populate_existing=True)
        found = db.session.scalar(same.with_for_update(key_share=True))
        if not found or _basis(found) != basis:
            raise UserError(f"'{name}' was changed while it was being trained. Try again.")
        _store(found, evidence, content)


def _basis(study: Study) -> object:
    return study.design.arms, study.design.traits, study.simulation_json


def _store(study: Study, evidence: str, content: str) -> None:
    """What was learnt before keeps its version."""
    last = current_people(study)
    if last and last.content == content:
        last.evidence = evidence
        return
    simulated = bool(study.simulation_json)
    if last:  # it stays, as a household may be getting it at this moment
        used = select(Trial.people_id).where(Trial.people_id.is_not(None))
        older = delete(PeopleVersion).filter_by(study_id=study.id, simulated=simulated)
        db.session.execute(older.where(PeopleVersion.id < last.id, PeopleVersion.id.not_in(used)))
    version = PeopleVersion(
        study_id=study.id, simulated=simulated, evidence=evidence, content=content
    )
    db.session.add(version)
    db.session.flush()
    if not study.simulated:
        log(f"trained the models of people: version {version.id}", study.name)


def why_not_now(study: Study) -> str | None:
    """Why a researcher cannot train it."""
    name = study.name
    if "people" not in study.design.parts:
        return f"No arm of '{name}' learns from other households."
    if study.simulated:
        return f"'{name}' holds simulated households, and was trained on them."
    if not study.opened_at:
        return f"'{name}' is a draft. It is trained when it opens."
    if study.assigned and not study.design.follows_latest_scale:
        return f"'{name}' has given out lists, and keeps its models so that all get the same."
    return None


def train_now(study: Study) -> None:
    if reason := why_not_now(study):
        raise UserError(reason)
    train_people(study)


def due_for_training() -> list[str]:
    return [study.name for study in all_studies() if _keeps_learning(study) and _is_behind(study)]


def _keeps_learning(study: Study) -> bool:
    """Closing a study stops no one from coming back for their list."""
    if why_not_now(study) or not study.design.follows_latest_scale:
        return False
    if not study.closed_at:
        return True
    wait = study.design.come_back
    return wait is not None and now() < study.closed_at + timedelta(wait.days) + STRAGGLERS


def _is_behind(study: Study) -> bool:
    if not (last := current_people(study)):
        return True
    return abs(now() - last.created_at) >= PAUSE and last.evidence != evidence_digest(study)
