"""A study's tables as one stream of rows, with the values that every format stores."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from operator import itemgetter
from typing import Any

from sqlalchemy import func, select

from webshop.exports.cases import Case, cases, scale_versions
from webshop.exports.columns import Column
from webshop.exports.participants import trial_tables
from webshop.exports.records import long_tables
from webshop.exports.reference import CODEBOOK_HEADER, codebook, measure_columns
from webshop.models.database import db, snapshot
from webshop.models.participants import Participant
from webshop.models.studies import Study, materials

CODEBOOK = "codebook"
PROGRESS_EVERY = 500  # participants
Cell = str | int | float | None
Progress = Callable[[int, int], None]
_AS_IT_IS = {str, int, type(None)}


@dataclass(frozen=True)
class Stream:
    """The tables' rows come mixed, each with its table's name, so the study is read only once."""

    study: str
    columns: dict[str, list[Column]]
    rows: Iterable[tuple[str, list[Cell]]]


def stream(study: Study, progress: Progress | None = None, without: Collection[str] = ()) -> Stream:
    """Starts a snapshot, which lasts until the next commit."""
    snapshot()
    versions = scale_versions(study)
    homes = (
        [materials(version).catalogue.homes for version in versions] if study.design.home else []
    )
    tables = [*trial_tables(study.design, homes), *long_tables(study.design)]
    tables = [table for table in tables if table.name not in without]
    columns = {table.name: table.columns for table in tables}
    columns["measures"] = measure_columns(study.scale_id)

    def rows() -> Iterator[tuple[str, list[Cell]]]:
        for case in _reported(study, progress) if progress else cases(study):
            for table in tables:
                for row in table.rows(case):
                    yield table.name, cells(row)
        for version in versions:
            described = measure_columns(version)
            for measure in materials(version).catalogue.measures:
                yield "measures", cells(column.value(measure) for column in described)
        for entry in codebook(columns, study.design):
            yield CODEBOOK, cells(entry)

    header = [Column(name, "", itemgetter(n)) for n, name in enumerate(CODEBOOK_HEADER)]
    return Stream(study.name, {**columns, CODEBOOK: header}, rows())


def _reported(study: Study, progress: Progress) -> Iterator[Case]:
    total = db.session.scalars(select(func.count()).where(Participant.study_id == study.id)).one()
    done = 0
    for case in cases(study):
        if case.trial.round == 1 and case.trial.position == 1:
            if done % PROGRESS_EVERY == 0:
                progress(done, total)
            done += 1
        yield case
    progress(total, total)


def cells(values: Iterable[Any]) -> list[Cell]:
    # Most values need nothing, and a call for each of them is slow.
    return [value if type(value) in _AS_IT_IS else _cell(value) for value in values]


def _cell(value: object) -> Cell:
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return float(round(value, 6)) + 0.0  # never -0.0
    if isinstance(value, datetime):
        return value.isoformat("T", "milliseconds").replace("+00:00", "Z")
    return value.isoformat() if isinstance(value, date) else str(value)
