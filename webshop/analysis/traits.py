"""The columns of a table of answers that hold people's traits, as numbers."""

import numpy as np

from rasch.model import Floats
from webshop.analysis.coding import Codes, Meaning
from webshop.analysis.layout import Rows
from webshop.errors import UserError
from webshop.tables import Table, number

MOST_TRAITS, LARGEST = 20, 1e12


def trait_columns(table: Table, names: tuple[str, ...]) -> list[int]:
    if len(names) > MOST_TRAITS:
        raise UserError(f"Name at most {MOST_TRAITS} traits.")
    columns: list[int] = []
    for name in names:
        if (column := table.find(name)) is None:
            raise UserError(f"{table.name} has no column '{name}' to read as a trait.")
        if column in columns:
            raise UserError(f"The trait '{name}' is named twice.")
        columns.append(column)
    return columns


def read_traits(table: Table, codes: Codes, rows: Rows, columns: list[int]) -> Floats:
    """Rows x columns, with NaN for what is missing. A blank is missing, whatever it is to items."""
    if not columns:
        return np.empty((len(rows), 0))
    cells, blank = table.cells[:, columns][rows], np.array([not text for text in table.texts])
    missing = (codes[:, columns][rows] == Meaning.MISSING) | blank[cells]
    values = np.where(missing, np.nan, np.array(list(map(number, table.texts)))[cells])
    for row, column in np.argwhere(~(abs(values) < LARGEST) & ~missing)[:1]:
        raise UserError(
            f"{table.place(rows[row], columns[column])} holds "
            f"'{table.texts[cells[row, column]][:60]}', and a trait must be a score. "
            "Correct it, or declare it with --missing."
        )
    for column, own in zip(columns, values.T, strict=True):
        if len(np.unique(own[~np.isnan(own)])) < 2:
            raise UserError(f"{table.name}: the trait '{table.header[column]}' does not vary.")
    return values
