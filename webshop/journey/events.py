"""The log of what a household looked at and pressed."""

from datetime import timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct
from sqlalchemy import insert, select

from webshop.designs.steps import Step
from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.records import Event

MAX_EVENTS_A_BATCH = 2_000
MAX_EVENTS_A_TRIAL = 10_000
YEAR_MS = 366 * 24 * 3600 * 1000

PageKind = Literal["enter", "leave"]
CardKind = Literal[
    "view", "open", "add", "remove", "already", "not_already", "not_for_me", "for_me"
]


class ScriptEvent(Struct, frozen=True):
    page: Annotated[str, Meta(pattern=r"^[a-z0-9]{1,20}\Z")]
    number: Annotated[int, Meta(ge=0, lt=2**31)]
    # An age, not a time: a phone's clock may be wrong.
    age_ms: Annotated[int, Meta(ge=0, le=YEAR_MS)]
    kind: PageKind | CardKind
    measure: str | None = None


Batch = Annotated[list[ScriptEvent], Meta(max_length=MAX_EVENTS_A_BATCH)]


def log_script_events(trial: Trial, batch: Batch) -> list[ScriptEvent]:
    """Store the events that are new, and return them. A batch may arrive more than once."""
    if not batch:
        return []
    fresh = {(event.page, event.number): event for event in batch}
    for page, number in db.session.execute(
        select(Event.page, Event.number).where(
            Event.trial_id == trial.id,
            Event.page.in_({event.page for event in batch}),
            Event.number >= min(event.number for event in batch),
        )
    ):
        fresh.pop((page, number), None)
    events = list(fresh.values())
    received, step = now(), trial.design.shop.name
    rows = [
        {
            "trial_id": trial.id,
            "page": event.page,
            "number": event.number,
            "at": received - timedelta(milliseconds=event.age_ms),
            "step": step,
            "kind": event.kind,
            "measure_id": event.measure,
            "position": _position(trial, event.measure),
        }
        for event in events
    ]
    if rows:
        db.session.execute(insert(Event).execution_options(render_nulls=True), rows)
        trial.events_logged += len(rows)
    return events


def log_form_event(trial: Trial, step: Step, kind: str, measure: str | None = None) -> None:
    trial.events_logged += 1
    db.session.add(
        Event(
            trial_id=trial.id,
            page="",
            number=trial.events_logged,
            at=now(),
            step=step.name,
            kind=kind,
            measure_id=measure,
            position=_position(trial, measure),
        )
    )


def _position(trial: Trial, measure: str | None) -> int | None:
    return trial.order.index(measure) + 1 if measure else None
