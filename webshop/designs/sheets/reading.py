"""A spreadsheet's rows, checked and spelled as a download would have them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from webshop.catalogue.cells import BadCell
from webshop.designs.questionnaires import MAX_SOURCE, MAX_TEXT, MOST_SCALES, MOST_STATEMENTS
from webshop.designs.sheets.columns import OF_SCALE, TEXT, find_columns, unused
from webshop.designs.sheets.writing import Cells, tidied
from webshop.errors import UserError, with_faults
from webshop.language import Language
from webshop.tables import Table, key, number, read_table

MAX_BYTES = 2_000_000
UNCHANGED = "Nothing was changed."
YES = {"yes", "y", "true", "t", "x", "ja", "j", "waar"}
NO = {"no", "n", "false", "f", "nee", "onwaar"}
NO_SOURCE = {*NO, "0", "-", "na", "n/a", "none", "null", "not validated", "unvalidated"}


@dataclass(frozen=True)
class Sheet:
    """Its cells hold only the columns that the file has."""

    rows: list[Cells]
    scales: dict[str, Cells]  # what any of a scale's rows says of the whole scale
    unused: list[str]  # headings


def read_sheet(path: Path, language: Language, sheet: str | None = None) -> Sheet:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over a questionnaire's limit of {MAX_BYTES // 10**6} MB.")
    table = read_table(path, sheet)
    places = find_columns(table, language)
    if len(table.cells) > (most := MOST_SCALES * MOST_STATEMENTS):
        raise UserError(f"{table.name} has {len(table.cells):,} statements, and may have {most}.")
    found = Sheet([], {}, unused(table, places))
    if faults := [*_read_rows(found, table, places)] or [*_whole_scales(found)]:
        raise UserError(with_faults(UNCHANGED, faults))
    return found


def _read_rows(found: Sheet, table: Table, places: dict[str, int]) -> Iterator[str]:
    texts = [column for column in TEXT.values() if column in places]
    for index, name in enumerate(_filled_down(table.column(places["scale"]))):
        cells = table.row(index)
        typed = {column: cells[place] for column, place in places.items() if column != "scale"}
        if not any(tidied(typed[column]) for column in texts):
            yield f"{table.place(index, places[texts[0]])} is empty. Fill it in, or delete the row."
            continue
        row: Cells = {}
        for column, cell in ({"scale": name} | typed).items():
            try:
                row[column] = _cell(column, tidied(cell))
                if column in OF_SCALE and "scale" in row:
                    _agree(found.scales.setdefault(row["scale"], {}), column, row[column])
            except BadCell as fault:
                yield f"{table.place(index, places[column])} {fault}."
        found.rows.append(row)


def _filled_down(names: list[str]) -> list[str]:
    """Only where each is named once, as in merged cells. Elsewhere a blank may be a slip."""
    named = [name for name in names if name]
    if len(set(named)) < len(named):
        return names
    last = ""
    return [last := name or last for name in names]


def _agree(scale: Cells, column: str, cell: str) -> None:
    if cell and (earlier := scale.get(column)) and key(cell) != key(earlier):
        raise BadCell(f"has '{cell[:60]}', but an earlier row of its scale has '{earlier[:60]}'")
    scale[column] = scale.get(column) or cell


def _whole_scales(found: Sheet) -> Iterator[str]:
    counts = Counter(row["scale"] for row in found.rows)
    if len(counts) > MOST_SCALES:
        yield f"There are {len(counts)} scales, and one step may have {MOST_SCALES}."
        return
    for name, count in counts.items():
        if count > MOST_STATEMENTS:
            yield f"The scale {name} has {count} statements, and may have {MOST_STATEMENTS}."
        if found.scales.get(name, {}).get("points") == "":
            yield f"Fill in the points of {name}, in at least one of its rows."


def _cell(column: str, text: str) -> str:
    if len(text) > (longest := MAX_SOURCE if column == "validated_in" else MAX_TEXT):
        raise BadCell(f"has {len(text):,} characters, and may have {longest:,}")
    match column:
        case "scale":
            return _name(text)
        case "reversed":
            marked = text.lower().strip("()") in ("r", "rev", "reverse", "reversed")
            return "yes" if marked else _yes_no(text or "no")
        case "trait" if text:
            return _yes_no(text)
        case "points" if text:
            points = number(re.sub(r"^1 ?(-|\N{EN DASH}|to) ?|[ -]?points?$", "", text.lower()))
            if points not in range(2, 10):
                raise BadCell(f"must be a whole number from 2 to 9, not '{text[:60]}'")
            return f"{points:.0f}"
        case "validated_in" if text.lower() in NO_SOURCE:
            return ""
        case "validated_in" if text.lower() in {*YES, "1"}:
            raise BadCell("must name the publication that validates the scale, or be empty")
    return text


def _name(text: str) -> str:
    """'Emotional stability' is emotional_stability."""
    if not text:
        raise BadCell("must be filled in")
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    name = re.sub(r"\W+", "_", bare.lower()).strip("_")
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name):
        raise BadCell(
            f"has '{text[:60]}', but a scale's name starts with a letter, "
            "and has up to 40 of the letters a to z, digits and spaces"
        )
    return name


def _yes_no(text: str) -> str:
    if text.lower() in YES or number(text) == 1:
        return "yes"
    if text.lower() in NO or number(text) == 0:
        return "no"
    raise BadCell(f"must be yes or no, not '{text[:60]}'")
