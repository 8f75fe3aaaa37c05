"""A table's rows as measures, or all that is wrong with them."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from webshop.catalogue.cells import (
    COLUMNS,
    ICONS,
    REQUIRED,
    BadCell,
    as_text,
    read_cell,
    read_text,
    with_hint,
)
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import TRANSLATED, Measure
from webshop.errors import UserError
from webshop.language import NAMES, SOURCE
from webshop.tables import Table, key

MOST_MEASURES = 2000
FAULTS_SHOWN = 100
LANGUAGES = [language for language in NAMES if language != SOURCE]
TRANSLATION_COLUMNS = {
    f"{column}_{language}": (language, column) for language in LANGUAGES for column in TRANSLATED
}
ALL_COLUMNS = (*COLUMNS, *TRANSLATION_COLUMNS)

Fault = tuple[str, str]  # a column, and what is wrong in it


class FaultyMeasures(UserError):
    def __init__(self, faults: list[str]) -> None:
        if len(faults) > FAULTS_SHOWN:
            faults = [*faults[:FAULTS_SHOWN], "There are more faults. Put these right first."]
        super().__init__("\n".join(["Nothing was changed.", *faults]))
        self.faults = faults


def read_measures(table: Table, homes: Homes | None = None) -> tuple[Measure, ...]:
    measures: list[Measure] = []
    if faults := list(islice(_read_into(measures, table, homes), FAULTS_SHOWN + 1)):
        raise FaultyMeasures(faults)
    return tuple(measures)


def lacking_in(homes: Homes, values: dict[str, Any]) -> Iterator[Fault]:
    for column, known in (("end_uses", homes.end_uses), ("needs", homes.features)):
        for name in values.get(column, ()):
            if name not in known:
                yield column, f"has {with_hint(name, known)}, which the site's homes do not have"


def _read_into(measures: list[Measure], table: Table, homes: Homes | None) -> Iterator[str]:
    if (count := len(table.cells)) > MOST_MEASURES:
        yield f"{table.name} has {count:,} measures, and may have {MOST_MEASURES:,}."
        return
    places = {name: n for name in ALL_COLUMNS if (n := table.find(name)) is not None}
    absent = [name for name in REQUIRED if name not in places]
    headings = Counter(map(key, table.header))
    top = f"{table.name}, row {table.header_row}: column"
    yield from (f"{top} {name} is missing." for name in absent)
    yield from (f"{top} {name} is there twice." for name in places if headings[key(name)] > 1)
    if "id" in absent:  # another kind of file, perhaps
        return
    first_row: dict[str, int] = {}
    for index, row_number in enumerate(table.row_numbers.tolist()):
        row = table.row(index)
        cells = {n: row[places[n]] if n in places else "" for n in ALL_COLUMNS if n not in absent}
        values, faults = _values(cells)
        faults += _contradictions(values, cells)
        faults += lacking_in(homes, values) if homes else ()
        if "id" in values and first_row.setdefault(values["id"], row_number) != row_number:
            first = first_row[values["id"]]
            faults.append(("id", f"has '{values['id']}' twice: it is in row {first} too"))
        for column, fault in faults:
            yield f"{table.name}, row {row_number}: column {column} {fault}."
        if not faults and not absent:
            values["icon"] = values["icon"] or ICONS[values["category"]]
            measures.append(msgspec.convert(values, Measure))


def _values(cells: dict[str, str]) -> tuple[dict[str, Any], list[Fault]]:
    values, faults = {}, []
    for column, cell in cells.items():
        try:
            if column in TRANSLATION_COLUMNS:
                read_text(TRANSLATION_COLUMNS[column][1], cell)
            else:
                values[column] = read_cell(column, cell)
        except BadCell as fault:
            faults.append((column, str(fault)))
    return values, faults


def _contradictions(values: dict[str, Any], cells: dict[str, str]) -> Iterator[Fault]:
    """Among the cells that could be read. Beside some, a blank does not plainly mean 0."""
    if "cost_high" in values and values.get("cost_low", 0) > values["cost_high"]:
        yield "cost_high", f"must be at least cost_low, which is {as_text(values['cost_low'])}"
    for given, needed in (
        ("end_uses", "share"),
        ("share", "end_uses"),
        ("generates_kwh", "own_use_share"),
    ):
        if values.get(given) and not cells[needed]:
            yield needed, f"must be filled in, because {given} is"
