"""A study's participants, a page at a time, and how many have each flag."""

from sqlalchemy import ColumnElement, func, or_, select

from webshop.designs.procedure import FLAGS
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.studies import Study

PAGE = 50


def filters(study: Study) -> dict[str, ColumnElement[bool]]:
    flags: dict[str, ColumnElement[bool]] = {flag: getattr(Participant, flag) for flag in FLAGS}
    return {
        "flagged": or_(*flags.values()),
        **flags,
        "excluded": Participant.is_excluded(study.design),
    }


def counts(study: Study) -> dict[str, int]:
    each = {name: func.count().filter(condition) for name, condition in filters(study).items()}
    row = db.session.execute(select(*each.values()).where(Participant.study_id == study.id)).one()
    return dict(zip(each, row, strict=True))


def first_trials(
    study: Study,
    only: str = "",
    find: str = "",
    before: int | None = None,
    limit: int | None = PAGE,
) -> list[Trial]:
    """Newest first. `find` is a participant's number in the export, or its code."""
    people = select(Participant.id).where(Participant.study_id == study.id)
    if only:
        people = people.where(filters(study)[only])
    if find:
        number = int(find) if find.isascii() and find.isdigit() and len(find) < 10 else 0
        by_code = func.lower(Participant.external_id) == find.lower()
        people = people.where(by_code | (Participant.id == number))
    if before:
        people = people.where(Participant.id < before)
    page = people.order_by(Participant.id.desc()).limit(limit)
    first = select(Trial).where(
        Trial.participant_id.in_(page), Trial.round == 1, Trial.position == 1
    )
    return list(db.session.scalars(first.order_by(Trial.participant_id.desc())))
