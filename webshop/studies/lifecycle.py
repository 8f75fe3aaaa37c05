"""A study's way from a design to an open door."""

from secrets import randbits

import msgspec
from sqlalchemy import select

from webshop.designs.schema import Design, Slug
from webshop.errors import UserError
from webshop.models.database import db, now, transaction
from webshop.models.site import FRONT_STUDY, set_site_value
from webshop.models.studies import Study, materials, study_named
from webshop.studies.versions import latest_scale


def create_study(design: Design, name: str, *, opened: bool = False) -> Study:
    with transaction():
        return add_study(design, name, opened=opened)


def add_study(design: Design, name: str, *, opened: bool) -> Study:
    """Call inside a transaction."""
    try:
        msgspec.convert(name, Slug)
    except msgspec.ValidationError:
        raise UserError(
            f"'{name}' cannot be a study's name, which is part of its link. "
            "Use up to 40 lower-case letters, digits and hyphens."
        ) from None
    if study_named(name):
        raise UserError(f"There is already a study named '{name}'. Give this one another name.")
    scale_id = latest_scale().id
    available = len(materials(scale_id).catalogue.measures)
    if design.questions.count > available:
        raise UserError(
            f"The design asks {design.questions.count} questions, "
            f"but the catalogue has {available} measures."
        )
    study = Study(
        name=name,
        design_json=msgspec.json.encode(design).decode(),
        seed=randbits(63),
        scale_id=scale_id,
        opened_at=now() if opened else None,
    )
    db.session.add(study)
    return study


def open_study(name: str) -> Study:
    """Admit households, and pin the catalogue and scale as they are now."""
    with transaction():
        study = find_study(name)
        if not study.opened_at:
            study.scale_id = latest_scale().id
            study.opened_at = now()
        study.closed_at = None
    return study


def close_study(name: str) -> None:
    """Admit no one new. Those who have started can finish, and are followed up."""
    with transaction():
        study = find_study(name)
        if not study.opened_at:
            raise UserError(f"'{name}' is a draft, so it admits no one yet.")
        study.closed_at = study.closed_at or now()


def put_in_front(name: str) -> None:
    with transaction():
        if not find_study(name).opened_at:
            raise UserError(f"'{name}' is a draft. Open it first.")
        set_site_value(FRONT_STUDY, name)


def find_study(name: str) -> Study:
    if study := study_named(name):
        return study
    names = ", ".join(study.name for study in all_studies())
    raise UserError(f"There is no study named '{name}'. This site has: {names}.")


def all_studies() -> list[Study]:
    return list(db.session.scalars(select(Study).order_by(Study.id)))
