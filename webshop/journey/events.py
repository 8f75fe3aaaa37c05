"""The log of what a household looked at and pressed."""

from datetime import timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct
from sqlalchemy import bindparam, select

from webshop.designs.steps import Step
from webshop.models.database import db, insert_rows, now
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
_LOGGED = select(Event.page, Event.number).where(
    Event.trial_id == bindparam("trial"),
    Event.page.in_(bindparam("pages", expanding=True)),
    Event.number >= bindparam("first"),
)


def log_script_events(trial: Trial, batch: Batch) -> list[ScriptEvent]:
    """Store the events that are new, and return them. A batch may arrive more than once."""
    if not batch:
        return []
    fresh = {(event.page, event.number): event for event in batch}
    pages, first = list({page for page, _ in fresh}), min(number for _, number in fresh)
    asked = {"trial": trial.id, "pages": pages, "first": first}
    for page, number in db.session.connection().execute(_LOGGED, asked):
        fresh.pop((page, number), None)
    events, received, shop = list(fresh.values()), now(), trial.design.shop
    rows = [
        _row(trial, shop, event.kind, event.measure)
        | {
            "page": event.page,
            "number": event.number,
            "at": received - timedelta(milliseconds=event.age_ms),
        }
        for event in events
    ]
    _store(trial, rows)
    return events


def log_form_event(trial: Trial, step: Step, kind: str) -> None:
    log_form_events(trial, step, [(kind, None)])


def log_form_events(trial: Trial, step: Step, events: list[tuple[str, str | None]]) -> None:
    """Each is a kind and a measure."""
    rows = [
        _row(trial, step, kind, measure) | {"page": "", "number": number, "at": now()}
        for number, (kind, measure) in enumerate(events, trial.events_logged + 1)
    ]
    _store(trial, rows)


def _row(trial: Trial, step: Step, kind: str, measure: str | None) -> dict[str, object]:
    return {
        "trial_id": trial.id,
        "step": step.name,
        "kind": kind,
        "measure_id": measure,
        "position": trial.order.index(measure) + 1 if measure else None,
    }


def _store(trial: Trial, rows: list[dict[str, object]]) -> None:
    insert_rows(Event, *rows)
    trial.events_logged += len(rows)
