"""Writing tables as SPSS files, one for each, with the codebook as CSV."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from webshop.errors import UserError
from webshop.exports.csv_files import write_csv
from webshop.exports.sav_variables import Variable, variables, without_nul
from webshop.exports.spool import BATCH, Spool
from webshop.exports.stream import CODEBOOK, Cell, Stream

MAX_CELLS = 10_000_000  # in one file, because pyreadstat needs them all in memory
MAX_TEXT = 32_767  # bytes


def write_sav(tables: Stream, folder: Path) -> dict[str, int]:
    spools = {
        name: Spool(folder / f"{name}.rows", len(columns))
        for name, columns in tables.columns.items()
    }
    for name, row in tables.rows:
        spools[name].add([without_nul(v) if isinstance(v, str) and "\0" in v else v for v in row])
    for spool in spools.values():
        spool.flush()
    codebook = ((CODEBOOK, row) for row in spools.pop(CODEBOOK).rows())

    counts = {}
    for name, spool in spools.items():
        described = variables(tables.columns[name], spool.contents)
        _check_widths(name, described)
        size, rows = max(1, MAX_CELLS // len(described)), spool.rows()
        for part, start in enumerate(range(0, spool.count or 1, size), 1):
            file = f"{name}.sav" if spool.count <= size else f"{name}.part{part}.sav"
            counts[file] = min(size, spool.count - start)
            _write(_frame(described, rows, counts[file]), described, folder / file)
    header = {CODEBOOK: tables.columns[CODEBOOK]}
    return counts | write_csv(Stream(tables.study, header, codebook), folder)


def _check_widths(table: str, described: list[Variable]) -> None:
    for variable in described:
        if variable.width > MAX_TEXT:
            raise UserError(
                f"SPSS holds at most {MAX_TEXT:,} bytes in a cell, and {variable.name} in {table} "
                f"has a text of {variable.width:,}. Export as csv or xlsx."
            )


def _frame(described: list[Variable], rows: Iterator[list[Cell]], count: int) -> pd.DataFrame:
    """Of the next rows."""
    arrays = [np.empty(count, object if variable.text else float) for variable in described]
    for start in range(0, count, BATCH):
        batch = list(islice(rows, min(BATCH, count - start)))
        for variable, array, values in zip(
            described, arrays, zip(*batch, strict=True), strict=True
        ):
            array[start : start + len(batch)] = _texts(values) if variable.text else values
    series = {}
    for variable, array in zip(described, arrays, strict=True):
        if variable.text and count:
            # SPSS joins parts only if their widths agree, and pyreadstat takes the longest text.
            array[0] += " " * (variable.width - len(array[0].encode()))
        series[variable.name] = pd.Series(array, dtype=array.dtype, copy=False)
    return pd.DataFrame(series, copy=False)


def _texts(values: tuple[Cell, ...]) -> list[str]:
    return ["" if value is None else intern(str(value)) for value in values]  # most are repeats


def _write(frame: pd.DataFrame, described: list[Variable], path: Path) -> None:
    labels: dict[str, Any] = {v.name: v.value_labels for v in described if v.value_labels}
    try:
        pyreadstat.write_sav(
            frame,
            path,
            row_compress=True,  # or every row is as long as the longest text
            column_labels=[each.label for each in described],
            variable_value_labels=labels,
            variable_measure={each.name: each.measure for each in described},
            variable_format={each.name: each.format for each in described if not each.text},
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise UserError(f"Cannot write {path.name}: {error}.") from None
