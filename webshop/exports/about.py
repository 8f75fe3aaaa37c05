"""The note that says what an export is of."""

import json
from importlib.metadata import version

from sqlalchemy import func, select

from webshop.exports.cases import scale_versions
from webshop.exports.people_models import people_notes
from webshop.models.database import db, now
from webshop.models.participants import Participant, Trial
from webshop.models.spaces import SpaceVersion, current_space_id
from webshop.models.studies import ScaleVersion, Study, materials


def about(study: Study) -> str:
    count = select(func.count()).where(Participant.study_id == study.id)
    total = db.session.scalars(count).one()
    simulated = db.session.scalars(count.where(Participant.simulated)).one()
    lines = [
        f"Study: {study.name}",
        f"Exported: {now():%Y-%m-%dT%H:%M:%SZ}",
        f"Wattnext version: {version('wattnext')}",
        f"Participants: {total:,}",
    ]
    if study.withdrawn:
        lines.append(f"Withdrew and were erased, so not in this export: {study.withdrawals}")
    if simulated:
        lines.append(f"SIMULATED DATA: {simulated:,} OF {total:,} PARTICIPANTS ARE SIMULATED.")
        lines.append(f"Assumed: {_assumptions(study)}")
    for scale_id in scale_versions(study):
        scale = db.session.get_one(ScaleVersion, scale_id)
        state = "provisional" if materials(scale_id).scale.provisional else "not provisional"
        lines.append(
            f"Scale version {scale_id}, of catalogue version {scale.catalogue_id}: {state}. "
            f"Made {scale.created_at:%Y-%m-%d}. Origin: {scale.origin}"
        )
    return "\n".join(lines + model_notes(study)) + "\n"


def model_notes(study: Study) -> list[str]:
    return space_notes(study) + people_notes(study)


def space_notes(study: Study) -> list[str]:
    return [space_note(version) for version in space_versions(study)]


def space_versions(study: Study) -> list[int | None]:
    """Each latent space that its households got, or that the first will get."""
    if "space" not in study.design.parts:
        return []
    versions: set[int | None] = set()
    if study.design.follows_latest_scale:  # any other has one, and need not read its trials
        assigned = (Participant.study_id == study.id, Trial.arm.is_not(None))
        used = select(Trial.space_id).join(Trial.participant).where(*assigned).distinct()
        versions.update(db.session.scalars(used))
    return sorted(versions or {current_space_id(study)}, key=lambda each: each or 0)


def space_note(space_id: int | None) -> str:
    if not space_id:
        return (
            "Latent space: not learnt. It comes from the measures' attributes, "
            "and popularity from the scale."
        )
    version = db.session.get_one(SpaceVersion, space_id)
    return (
        f"Latent space: version {space_id}, {version.origin}. Made {version.created_at:%Y-%m-%d}."
    )


def _assumptions(study: Study) -> str:
    assumed = json.loads(study.simulation_json or "{}").get("assumptions", {})
    effects = ["{who}:{outcome}={size:g}".format(**each) for each in assumed.pop("effects", [])]
    others = (f"{name.replace('_', ' ')} {value}" for name, value in assumed.items())
    return f"{'; '.join(others)}; effects: {', '.join(effects) or 'none'}"
