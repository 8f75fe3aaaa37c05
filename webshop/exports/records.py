"""The long tables: one row for each answer, choice, event or response."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from webshop.designs.questionnaires import Statement
from webshop.designs.schema import Design
from webshop.exports.cases import Case, Record
from webshop.exports.columns import (
    PARTICIPANT_ID,
    ROUND,
    SIMULATED,
    TIME,
    TURN,
    YES_NO,
    Column,
    Table,
)
from webshop.exports.parts import part_tables
from webshop.models.records import Barrier, Status


class OnScale(NamedTuple):
    """A record about a measure, with the case that knows the measure's difficulty and fate."""

    case: Case
    measure_id: str
    row: Record = None


class Rated(NamedTuple):
    scale: str
    item: str
    statement: Statement
    value: int


def _on_scale(case: Case, rows: list[Record]) -> list[OnScale]:
    return [OnScale(case, row.measure_id, row) for row in rows]


def _also_done(case: Case) -> list[OnScale]:
    """Once for a round, however many trials it has."""
    return [OnScale(case, measure) for measure in case.also_done if case.trial.position == 1]


def _implemented(choice: OnScale) -> bool | None:
    status = choice.case.reports.get(choice.measure_id)
    return None if status is None else status == Status.DONE


def _position(choice: OnScale) -> int:
    trial, measure = choice.case.trial, choice.measure_id
    events = reversed(choice.case.events) if trial.list_json and trial.list_facts.sorted_by else ()
    added = (each.position for each in events if (each.kind, each.measure_id) == ("add", measure))
    return next(added, None) or trial.order.index(measure) + 1


def _list(choice: OnScale) -> str | None:
    lists = choice.case.trial.lists
    return next((name for name in lists if choice.measure_id in lists[name]), None)


def _ratings(case: Case) -> Iterator[Rated]:
    for scale in case.trial.design.scales:
        for item, statement in scale.items.items():
            if item in case.responses:
                yield Rated(scale.name, item, statement, case.responses[item])


# fmt: off
MEASURE_ID = Column("measure_id", "The measure; see the table of measures", lambda r: r.measure_id)
DIFFICULTY = Column("difficulty", "Its difficulty on the participant's scale",
                    lambda r: r.case.scale.difficulty[r.measure_id], "Logits")

ANSWERS = Table("answers", [PARTICIPANT_ID], lambda c: _on_scale(c, c.answers), (
    MEASURE_ID,
    Column("answer", "Whether the household already does it",
           lambda r: r.row.answer, f"{YES_NO}; empty = does not apply, or not sure"),
    Column("position", "The question's place in the form", lambda r: r.row.position, "1 = first"),
    DIFFICULTY,
    Column("unsure", "Whether the answer was 'Not sure', which only adaptive questions offer",
           lambda r: r.row.unsure, YES_NO),
))
CHOICES = Table("choices", [PARTICIPANT_ID], lambda c: _on_scale(c, c.choices), (
    MEASURE_ID,
    DIFFICULTY,
    Column("implemented", "Whether it was done since the visit", _implemented,
           "1 = status is done; 0 = any other status, before included. Empty until answered"),
    Column("status", "The follow-up's answer", lambda r: r.case.reports.get(r.measure_id),
           "before = did it before the visit; done = done since; partly; arranged; "
           "intend = still intends to; dropped; "
           "not_ticked = not done, in a blind follow-up. Empty until answered"),
    Column("position", "Its place in the list as shown",
           _position, "1 = top. In a table that was sorted, its place when it was added"),
    Column("highlighted", "Whether it was highlighted when the list was made",
           lambda r: r.measure_id in r.case.trial.highlighted, YES_NO),
    Column("saved_at", "When the pick reached the server", lambda r: r.row.at, TIME),
    Column("list", "Which of the three lists, or which row, it was in. Position is then its rank "
           "over all of them", _list,
           "easy; right; challenge; or a category. Empty in other layouts"),
    Column("carried_over", "Whether it came from the plan of the round before",
           lambda r: r.case.trial.round > 1 and r.row.at <= r.case.trial.assigned_at, YES_NO),
    Column("planned_for", "The day that the household set",
           lambda r: r.row.planned_for, "ISO 8601"),
    Column("ticked_off_at", "When it was ticked off on the plan",
           lambda r: r.row.ticked_off_at, TIME),
    Column("barrier", "What got in the way", lambda r: r.case.barriers.get(r.measure_id),
           f"{'; '.join(Barrier)}. Empty if not asked or not named"),
))
OTHER_MEASURES = Table("other_measures", [PARTICIPANT_ID],
                       _also_done, (
    Column("measure_id", "A measure outside the plan, done since the visit",
           lambda r: r.measure_id),
    DIFFICULTY,
))
EVENTS = Table("events", [PARTICIPANT_ID], lambda c: c.events, (
    Column("at", "When it happened, on the server's clock", lambda e: e.at, TIME),
    Column("step", "The step of the design", lambda e: e.step),
    Column("kind", "What happened", lambda e: e.kind,
           "complete = a step was sent; enter, leave = the shop came on or went off screen; "
           "view = a card was in the middle half of the screen for 0.5 s; open = its details; "
           "add, remove = the plan; already, not_already = 'I already do this'; not_for_me, "
           "for_me = 'Not for me' and its undoing; more = another batch was asked for; "
           "sort_ and an attribute = the table was sorted. Ticking one of "
           "a card's two boxes unticks the other, with no event of its own"),
    MEASURE_ID,
    Column("position", "The measure's place in the list as shown", lambda e: e.position, "1 = top"),
    Column("source", "Who saw it", lambda e: "script" if e.page else "form",
           "script = timed in the browser; form = inferred from a form, and timed at its arrival"),
))
QUESTIONNAIRES = Table("questionnaires", [PARTICIPANT_ID], _ratings, (
    Column("scale", "The scale that the statement belongs to", lambda r: r.scale),
    Column("item", "The statement; its wording is at the end of this codebook", lambda r: r.item),
    Column("value", "Agreement as answered, not turned round",
           lambda r: r.value,
           "From 1, not at all, to the scale's points, completely"),
    Column("reversed", "Whether the score turns it round", lambda r: r.statement.reversed, YES_NO),
))
# fmt: on


def long_tables(design: Design) -> list[Table]:
    tables = (ANSWERS, CHOICES, OTHER_MEASURES, EVENTS, QUESTIONNAIRES, *part_tables(design))
    return [replace(table, last_columns=(ROUND, TURN, SIMULATED)) for table in tables]
