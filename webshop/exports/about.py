"""The note that says what an export is of."""

import json
from importlib.metadata import version

from sqlalchemy import func, select

from webshop.exports.cases import scale_versions
from webshop.models.database import db, now
from webshop.models.participants import Participant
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
    return "\n".join(lines) + "\n"


def _assumptions(study: Study) -> str:
    assumed = json.loads(study.simulation_json or "{}").get("assumptions", {})
    effects = ["{who}:{outcome}={size:g}".format(**each) for each in assumed.pop("effects", [])]
    others = (f"{name.replace('_', ' ')} {value}" for name, value in assumed.items())
    return f"{'; '.join(others)}; effects: {', '.join(effects) or 'none'}"
