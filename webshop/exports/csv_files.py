"""Writing tables as CSV, a file for each."""

import csv
from collections.abc import Iterable
from contextlib import ExitStack
from io import StringIO
from pathlib import Path

from webshop.exports.stream import Stream

FOR_EXCEL = "\N{BYTE ORDER MARK}"  # it reads UTF-8 only after this
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(tables: Stream, folder: Path) -> dict[str, int]:
    counts = dict.fromkeys(tables.columns, 0)
    with ExitStack() as files:
        writers = {}
        for name, columns in tables.columns.items():
            file = files.enter_context((folder / f"{name}.csv").open("w", -1, "utf-8", newline=""))
            file.write(FOR_EXCEL)
            writers[name] = csv.writer(file)
            writers[name].writerow([column.name for column in columns])
        for name, row in tables.rows:
            writers[name].writerow(_inert(row))
            counts[name] += 1
    return {f"{name}.csv": count for name, count in counts.items()}


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO(FOR_EXCEL)
    text.seek(1)
    csv.writer(text).writerows(map(_inert, rows))
    return text.getvalue()


def _inert(row: Iterable[object]) -> list[object]:
    return ["'" + v if isinstance(v, str) and v.startswith(FORMULA_STARTS) else v for v in row]
