"""A table is its columns, each with its own description: the codebook cannot drift from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from webshop.exports.cases import Case


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    value: Callable[[Any], object]
    coding: str = ""
    labels: dict[int, str] | None = None  # for SPSS; if None, they are read from the coding


@dataclass(frozen=True)
class Table:
    """For each case, a row for each of its records: the case's columns, then the record's."""

    name: str
    case_columns: list[Column]
    records: Callable[[Case], Iterable[Any]] = lambda case: [None]
    record_columns: tuple[Column, ...] = ()
    last_columns: tuple[Column, ...] = ()  # of the case again

    @property
    def columns(self) -> list[Column]:
        return [*self.case_columns, *self.record_columns, *self.last_columns]

    def rows(self, case: Case) -> list[list[object]]:
        if not (records := list(self.records(case))):
            return []
        first = [column.value(case) for column in self.case_columns]
        last = [column.value(case) for column in self.last_columns]
        if not self.record_columns:
            return [first + last for _ in records]
        own = zip(*(map(column.value, records) for column in self.record_columns), strict=True)
        return [[*first, *values, *last] for values in own]


YES_NO = "1 = yes; 0 = no"
OPENED = "Whether its details were opened"
WITH_SCRIPT = f"{YES_NO}. Empty where script did not run"
TIME = "ISO 8601, UTC"
PARTICIPANT_ID = Column("participant_id", "The participant", lambda c: c.participant.id)
ROUND = Column(
    "round",
    "The round of advice",
    lambda c: c.trial.round,
    "1 = the first visit. Where the design says so, each answered follow-up starts another",
)
TURN = Column(
    "turn",
    "Which of the participant's shops this was",
    lambda c: c.trial.position,
    "1, unless the design is within subjects",
)
SIMULATED = Column(
    "simulated", "Whether this is a simulated household", lambda c: c.participant.simulated, YES_NO
)
