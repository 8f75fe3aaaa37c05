"""A table of answers from elsewhere, matched to the catalogue's measures."""

from math import ceil

import numpy as np

from rasch import Responses
from webshop.analysis.answers import read_answers
from webshop.analysis.coding import Coding, Meaning
from webshop.analysis.layout import MAX_EDGE_ROWS
from webshop.catalogue import Catalogue
from webshop.errors import UserError
from webshop.studies.evidence import Evidence
from webshop.tables import Table, key

SIMULATED = "simulated"  # an export's column
FEWEST_MATCHES = 0.5  # of the measures
MOST_NAMED = 8


def table_evidence(
    table: Table, coding: Coding, ignore: tuple[str, ...], catalogue: Catalogue
) -> Evidence:
    _refuse_simulated(table)
    read = read_answers(table, coding, ignore)
    given = read.responses.of_items(read.responses.item_answers > 0)
    measures = tuple(catalogue.by_id)
    matched = _matches(table.name, given.items, measures)
    unknown = [x for n, x in enumerate(given.items) if n not in matched and key(x) != SIMULATED]
    lacking = [measure for n, measure in enumerate(measures) if n not in matched.values()]
    notes = list(read.notes)
    if unknown:
        notes.append(f"Left out, as no measure has that id: {_some(unknown)}.")
    if len(matched) < (fewest := ceil(FEWEST_MATCHES * len(measures))):
        lines = [
            f"{table.name} has answers for {len(matched)} of the {len(measures)} measures, "
            f"and training takes {fewest}.",
            *notes,
            f"Name each column after a measure's id. These are lacking: {_some(lacking)}.",
            "The ids are in the spreadsheet under Measures, or from `wattnext catalogue download`.",
        ]
        raise UserError("\n".join(lines))
    if lacking:
        notes.append(f"Not in the table, so placed by their attributes: {_some(lacking)}.")
    people, theirs, ours = given.asked[:, [*matched]].any(axis=1), [*matched], [*matched.values()]
    asked, yes = np.zeros((2, people.sum(), len(measures)), bool)
    asked[:, ours], yes[:, ours] = given.asked[people][:, theirs], given.yes[people][:, theirs]
    answers = Responses(measures, asked, yes)
    return Evidence(answers, answers, table.name, tuple(notes))


def _refuse_simulated(table: Table) -> None:
    """Whatever the user ignores or declares, and in whichever row of headings the name is."""
    headings = [table.header, *map(table.row, range(min(MAX_EDGE_ROWS, len(table.cells))))]
    for column in {n for row in headings for n, name in enumerate(row) if key(name) == SIMULATED}:
        if Meaning.YES in Coding().meanings(set(table.column(column))):
            raise UserError(
                f"{table.name} holds simulated households, says its column '{SIMULATED}'. "
                "A space for real households is never learnt from simulated ones."
            )


def _matches(file: str, items: tuple[str, ...], measures: tuple[str, ...]) -> dict[int, int]:
    """From an item's place to its measure's. SPSS and R write a hyphen as _ or a point."""
    loosely = {key(measure): n for n, measure in enumerate(measures)}
    exactly = {measure: n for n, measure in enumerate(measures)}
    found: dict[int, int] = {}
    for n, item in enumerate(items):
        measure = exactly.get(item.casefold(), loosely.get(key(item)))
        if measure is not None and (first := found.setdefault(measure, n)) != n:
            raise UserError(
                f"{file} has both '{items[first]}' and '{item}' "
                f"for the measure {measures[measure]}. Keep one."
            )
    return {item: measure for measure, item in found.items()}


def _some(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + f" and {more:,} more" * (more > 0)
