"""A study's way from a design to an open door."""

from secrets import randbits

import msgspec
from sqlalchemy import select

from webshop.designs.parts import Slug
from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.models.database import db, now, transaction
from webshop.models.desk import log
from webshop.models.participants import Invitation
from webshop.models.scrub import scrub
from webshop.models.site import FRONT_STUDY, ORGANISER, lock_site, set_site_value, site_value
from webshop.models.spaces import latest_space_for
from webshop.models.studies import Study, all_studies, lock_study, materials, study_named
from webshop.studies.erase import erase_study
from webshop.studies.train_people import train_people
from webshop.studies.versions import latest_scale

# These say nothing about what the data mean.
STILL_EDITABLE = (
    "target",
    "completion_code",
    "completion_url",
    "follow_up_code",
    "screened_out_code",
)


def create_study(design: Design, name: str, *, opened: bool = False) -> Study:
    learns = opened and "people" in design.parts  # and so must be trained first
    with transaction():
        lock_site()
        study = add_study(design, name, opened=opened and not learns)
        log("created and opened it" if study.opened_at else "created it", name)
    return open_study(name) if learns else study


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
    study = Study(
        name=name,
        design_json=msgspec.json.encode(design).decode(),
        seed=randbits(63),
        opened_at=now() if opened else None,
        organiser_json=site_value(ORGANISER),
    )
    pin_latest(study, design)
    db.session.add(study)
    return study


def pin_latest(study: Study, design: Design) -> None:
    study.scale_id, study.space_id = latest_scale_for(design), latest_space_for(design)


def latest_scale_for(design: Design) -> int:
    scale_id = latest_scale().id
    available = len(materials(scale_id).catalogue.measures)
    if design.questions.count > available:
        raise UserError(
            f"The design asks {design.questions.count} questions, "
            f"but the catalogue has {available} measures."
        )
    return scale_id


def change_design(name: str, design: Design, *, replacing: str | None = None) -> None:
    """`replacing` is the fingerprint of the design that was edited, so that no edit is lost."""
    with transaction():
        study = locked(name)
        old = study.design
        if design == old:
            return
        if replacing not in (None, study.fingerprint):
            raise UserError(
                "This design was changed meanwhile, in another tab or by someone else. "
                "Press Save again to replace that with yours."
            )
        if study.state == "draft":
            pin_latest(study, design)
            _check_listed_arms(study, design)
        elif _frozen_part(design) != _frozen_part(old):
            raise UserError(
                f"'{name}' is {study.state}, so its design is frozen. Only the target size "
                "and the completion codes can change. For anything else, make a copy."
            )
        changed = [
            key for key in design.__struct_fields__ if getattr(design, key) != getattr(old, key)
        ]
        study.design_json = msgspec.json.encode(design).decode()
        log(f"changed the design: {', '.join(changed)}", name)


def _frozen_part(design: Design) -> object:
    data = msgspec.to_builtins(design)
    return data | {"recruiting": data["recruiting"] | dict.fromkeys(STILL_EDITABLE)}


def _check_listed_arms(study: Study, design: Design) -> None:
    listed = select(Invitation.arm).where(Invitation.study_id == study.id).distinct()
    by_list = design.assignment.method == "list"
    fitting = {arm.name for arm in design.arms} if by_list else {None}
    if not set(db.session.scalars(listed)) <= fitting:
        raise UserError(
            "The list of participants does not fit these arms or this method of assignment. "
            "Clear the list first."
        )


def open_study(name: str) -> Study:
    """Admit households. A draft gets the latest catalogue, scale and models, and is frozen."""
    with transaction():
        study = locked(name)
        if is_draft := study.state == "draft":
            pin_latest(study, study.design)
    if is_draft:  # before the door opens, so that the first household has what the others get
        train_people(study)
    with transaction():
        study = locked(name)
        if study.simulated:
            raise UserError(
                f"'{name}' holds simulated households. Discard those first, on the Simulate tab "
                f"or with: wattnext simulate {name} --discard"
            )
        if study.state != "open":
            log("opened it", name)
        if not study.opened_at:
            pin_latest(study, study.design)
            study.opened_at = now()
        study.closed_at = study.paused_at = None
    return study


def pause_study(name: str) -> None:
    """As closing, but visitors are asked to come back."""
    with transaction():
        study = _opened(name)
        if study.state == "open":
            study.paused_at = now()
            log("paused it", name)


def close_study(name: str) -> None:
    """Admit no one new. Those who have started can finish, and are followed up."""
    with transaction():
        study = _opened(name)
        if not study.closed_at:
            study.closed_at = now()
            log("closed it", name)


def put_in_front(name: str) -> None:
    with transaction():
        _opened(name)
        set_site_value(FRONT_STUDY, name)
        log("made it the front page", name)


def delete_study(name: str, *, with_participants: bool = False) -> None:
    with transaction():
        refuse_to_delete(study := locked(name), with_participants=with_participants)
        erase_study(study)
        log("deleted it", name)
    scrub()


def refuse_to_delete(study: Study, *, with_participants: bool) -> None:
    name, real = study.name, study.participants and not study.simulated
    if real and not with_participants:
        raise UserError(
            f"'{name}' has real participants, so it stays. Once its data must go, close it and "
            f"run: wattnext study delete {name} --with-participants"
        )
    if real and not study.closed_at:
        raise UserError(f"First close it: wattnext study close {name}")
    if site_value(FRONT_STUDY) == name:
        raise UserError(
            f"'{name}' is the front page. First choose another, on its Watch tab or with "
            "`wattnext study front`."
        )
    refuse_while_simulating(study)


def refuse_while_simulating(study: Study) -> None:
    if study.simulating_until and study.simulating_until > now():
        raise UserError(f"A simulation of '{study.name}' is running. Try again when it is done.")


def _opened(name: str) -> Study:
    study = locked(name)
    if not study.opened_at:
        raise UserError(f"'{name}' is a draft, so it admits no one yet. Open it first.")
    return study


def locked(name: str) -> Study:
    """As it is now, and no one enrols until the transaction ends."""
    study = find_study(name)
    lock_study(study)
    return study


def find_study(name: str) -> Study:
    if (study := study_named(name)) and not study.preview_of:
        return study
    names = ", ".join(study.name for study in all_studies())
    raise UserError(f"There is no study named '{name}'. This site has: {names}.")
