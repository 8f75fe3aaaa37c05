"""Finding people x items of yes and no in a table as survey tools save it."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from rasch import Responses
from rasch.model import Floats
from webshop.analysis.coding import Codes, Coding, Meaning
from webshop.analysis.layout import ID_NAME, SUMMARY, Rows, heading_rows, item_names, people_rows
from webshop.analysis.traits import read_traits, trait_columns
from webshop.errors import UserError
from webshop.tables import MAX_COLUMNS, Table, key

# Columns that Qualtrics and LimeSurvey add. Some of them look like answers.
SURVEY_TOOLS = {
    *("startdate", "enddate", "status", "ipaddress", "progress", "durationinseconds", "finished"),
    *("recordeddate", "recipientlastname", "recipientfirstname", "recipientemail"),
    *("externalreference", "locationlatitude", "locationlongitude", "distributionchannel"),
    *("userlanguage", "qrecaptchascore"),
    *("submitdate", "datesubmitted", "lastpage", "startlanguage", "seed"),
}
DECLARE = "declare them, as in --yes oui --no non. For ticks and blanks: --yes x --no ''."
MAX_CATEGORIES = 12


@dataclass(frozen=True)
class Answers:
    responses: Responses
    notes: list[str]  # everything that was left out, so that nothing is left out unseen
    traits: Floats | None = None  # people x the columns that were named as such


def read_answers(
    table: Table, coding: Coding, ignore: tuple[str, ...] = (), traits: tuple[str, ...] = ()
) -> Answers:
    codes = np.array(coding.meanings(table.texts), np.uint8)[table.cells]
    long = [table.find(name) for name in ("participant_id", "measure_id", "answer")]
    if None not in long:
        return _from_long(table, codes, traits, *(n for n in long if n is not None))
    named = Counter(Meaning(meaning) for meaning in coding.meanings(filter(None, table.header)))
    if named[Meaning.YES] + named[Meaning.NO] + named[Meaning.MISSING] > max(2, named.total() / 2):
        raise UserError(f"{table.name} starts with answers. Add a first row that names the items.")
    headings = heading_rows(codes)
    names_row, names = item_names(table, headings)
    table = replace(table, header=names)
    described = trait_columns(table, traits)
    candidates = [column for column in _candidates(table, ignore) if column not in described]
    rows, notes = people_rows(table, codes, headings, candidates)
    if headings:
        notes.insert(
            0, f"There are {headings + 1} rows of headings; the names are from row {names_row}."
        )
    items = _items(table, codes, rows, candidates)
    if others := [name for n, name in enumerate(names) if name and n not in {*items, *described}]:
        notes.append(f"Columns not read as answers: {', '.join(others)}.")
    blank_answers = coding.meanings([""]) != [Meaning.MISSING]
    if blank_answers and len(items) == len(names) and (np.diff(table.row_numbers) > 1).any():
        raise UserError(
            f"{table.name} has an empty row, which may be a person who ticked nothing. "
            "Add a column of ids."
        )
    responses = _responses([names[n] for n in items], codes[rows][:, items])
    return Answers(responses, notes, read_traits(table, codes, rows, described))


def _items(table: Table, codes: Codes, rows: Rows, candidates: list[int]) -> list[int]:
    items = [column for column in candidates if _is_item(table, codes, rows, column)]
    used = [n for n in items if (codes[:, n][rows] != Meaning.MISSING).any()]
    if len(used) < 2:
        raise UserError(
            f"{table.name} needs a column of yes and no for each item, and has {len(used)}. "
            f"If yours are written another way, {DECLARE}"
        )
    if not any((codes[:, n][rows] == Meaning.NO).any() for n in used):
        raise UserError(f"{table.name} has no answer but yes. If a blank means no, add --no ''.")
    for column in sorted(set(candidates) - set(items)):
        given = rows[codes[:, column][rows] != Meaning.MISSING]
        # Two values, among the items: most likely an item with a coding of its own.
        if used[0] < column < used[-1] and len(np.unique(table.cells[given, column])) == 2:
            raise _not_an_answer(table, given[0], column)
    names = [table.header[column] for column in items]
    if len(set(names)) < len(names):
        raise UserError(f"{table.name} has more than one column '{max(names, key=names.count)}'.")
    return items


def _candidates(table: Table, ignore: tuple[str, ...]) -> list[int]:
    names = [name.casefold() for name in table.header]
    for name in ignore:
        if name.casefold() not in names:
            raise UserError(f"{table.name} has no column '{name}' to ignore.")
    skipped = {"filter_$", *map(str.casefold, ignore)}  # the first is SPSS's
    if len(added := {name for name in names if key(name) in SURVEY_TOOLS}) > 1:
        skipped |= added
    return [column for column, name in enumerate(names) if name not in skipped]


def _responses(items: list[str], codes: Codes) -> Responses:
    codes = np.ascontiguousarray(codes)
    return Responses(tuple(items), codes != Meaning.MISSING, codes == Meaning.YES)


def _is_item(table: Table, codes: Codes, rows: Rows, column: int) -> bool:
    """Raises where a column might be either, because either guess could be silently wrong."""
    name, own = table.header[column], codes[:, column][rows]
    answers, other = np.count_nonzero(own <= Meaning.YES), own >= Meaning.NUMBER
    if not other.any():
        if answers > 2 and not name:
            raise UserError(f"{table.name}: column {column + 1} has answers, but no name.")
        return not ID_NAME.fullmatch(key(name)) or bool(answers > 2)
    if not answers:
        return False
    different = len(np.unique(table.cells[:, column][rows[other]]))
    mostly_other = other.sum() > answers
    named_otherwise = not name or SUMMARY.fullmatch(key(name))
    is_id = key(name) and ID_NAME.fullmatch(key(name))
    if is_id or (mostly_other and (named_otherwise or different > MAX_CATEGORIES)):
        return False  # an id, a total, an age or a comment that happens to include a 1 or a "no"
    raise _not_an_answer(
        table, rows[np.argmax(other)], column, stray=bool(10 * other.sum() < answers)
    )


def _not_an_answer(table: Table, row: int, column: int, stray: bool = False) -> UserError:
    """`stray`: the rest of the column is answers, so leaving it out would lose an item."""
    text = table.texts[table.cells[row, column]]
    advice = "Correct it, or declare it with --yes, --no or --missing."
    if not stray and re.fullmatch(r"2([.,]0+)?", text):
        advice = (
            "If 1 means yes and 2 means no, add --yes 1 --no 2; if the reverse, --yes 2 --no 1."
        )
    otherwise = (
        "If the row is not a person, delete it."
        if stray
        else f"If the column is not an item, add --ignore '{table.header[column]}'."
    )
    return UserError(
        f"{table.place(row, column)} holds '{text[:60]}', which is not yes, no or missing. "
        f"{advice} {otherwise}"
    )


def _from_long(
    table: Table, codes: Codes, traits: tuple[str, ...], person: int, item: int, answer: int
) -> Answers:
    """One row for each answer, as in an export's answers.csv. Traits are a person's first row's."""
    if (other := codes[:, answer] >= Meaning.NUMBER).any():
        raise _not_an_answer(table, int(np.argmax(other)), answer)
    people, firsts, row = np.unique(table.column(person), return_index=True, return_inverse=True)
    items, column = np.unique(table.column(item), return_inverse=True)
    _, first = np.unique(row * len(items) + column, return_index=True)
    if len(first) < len(row):
        again = np.setdiff1d(np.arange(len(row)), first)[0]
        raise UserError(f"{table.place(again, item)}: this participant has answered it before.")
    if not 2 <= len(items) <= MAX_COLUMNS:
        raise UserError(
            f"{table.name} must have 2 to {MAX_COLUMNS:,} items, and has {len(items):,}."
        )
    wide = np.full((len(people), len(items)), Meaning.MISSING, np.uint8)
    wide[row, column] = codes[:, answer]
    levels = read_traits(table, codes, firsts, trait_columns(table, traits))
    return Answers(_responses(items.tolist(), wide), [], levels)
