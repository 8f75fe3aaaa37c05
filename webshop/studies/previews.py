"""A preview is a hidden copy of a study, and is deleted after a day."""

from secrets import randbits, token_hex

import msgspec
from msgspec.structs import replace
from sqlalchemy import select

from webshop.designs.procedure import Assignment
from webshop.designs.steps import CompareLists
from webshop.errors import UserError
from webshop.journey.entry import PREVIEW_LIFETIME
from webshop.models.database import db, now, transaction
from webshop.models.people import current_people
from webshop.models.studies import Logo, Study
from webshop.studies.erase import erase_study
from webshop.studies.lifecycle import find_study, pin_latest
from webshop.studies.train_people import train_people


def start_preview(name: str, arm: str | None) -> Study:
    """Without an arm, it assigns as the study does, which within subjects gives every arm."""
    with transaction():
        study = find_study(name)
        design = study.design
        if arm:
            if arm not in (names := [each.name for each in design.arms]):
                raise UserError(f"'{name}' has no arm '{arm}'. It has: {', '.join(names)}.")
            # The other arms stay: a page can depend on what any of them has.
            steps = tuple(step for step in design.steps if not isinstance(step, CompareLists))
            design = replace(design, steps=steps, assignment=Assignment())
        preview = Study(
            name=f"preview-{token_hex(12)}",
            preview_of=name,
            preview_arm=arm or None,
            design_json=msgspec.json.encode(design).decode(),
            seed=randbits(63),
            scale_id=study.scale_id,
            space_id=study.space_id,
            organiser_json=study.organiser_json,
        )
        if not study.opened_at:
            pin_latest(preview, study.design)
        db.session.add(preview)
        db.session.flush()
        if logo := db.session.get(Logo, study.id):
            db.session.add(
                Logo(study_id=preview.id, media_type=logo.media_type, content=logo.content)
            )
        if version := current_people(study) if study.opened_at and not study.simulated else None:
            db.session.add(version.copy_for(preview))
    if not version:
        train_people(preview)
    return preview


def end_preview(preview: Study) -> None:
    with transaction():
        erase_study(preview)


def delete_old_previews() -> None:
    with transaction():
        old = (Study.preview_of.is_not(None), Study.created_at < now() - PREVIEW_LIFETIME)
        for expired in db.session.scalars(select(Study).where(*old).with_for_update()).all():
            erase_study(expired)
