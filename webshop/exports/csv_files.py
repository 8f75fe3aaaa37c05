"""Writing a study's tables as CSV."""

import csv
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from webshop.errors import UserError
from webshop.exports.cases import cases, scale_versions
from webshop.exports.participants import trial_tables
from webshop.exports.records import LONG_TABLES
from webshop.exports.reference import CODEBOOK_HEADER, codebook, measure_columns
from webshop.models.database import snapshot
from webshop.models.studies import Study, materials

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def export_csv(study: Study, folder: Path) -> dict[str, int]:
    """Returns the number of rows in each file. A failed export leaves an earlier one as it was."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as staging:
            counts = _write(study, Path(staging))
            for name in counts:
                (Path(staging) / name).replace(folder / name)
    except OSError as error:
        raise UserError(
            f"Cannot write the export to {folder}: {error.strerror}. "
            "If a spreadsheet has one of its files open, close it."
        ) from None
    return counts


def _write(study: Study, folder: Path) -> dict[str, int]:
    snapshot()
    versions = scale_versions(study)
    homes = (
        [materials(version).catalogue.homes for version in versions] if study.design.home else []
    )
    tables = [*trial_tables(study.design, homes), *LONG_TABLES]
    columns = {table.name: table.columns for table in tables}
    columns["measures"] = measure_columns(study.scale_id)
    headers = {name: [column.name for column in each] for name, each in columns.items()}
    headers["codebook"] = CODEBOOK_HEADER
    counts: Counter[str] = Counter()

    with ExitStack() as files:
        # Excel reads UTF-8 only after a byte-order mark.
        writers = {
            name: csv.writer(
                files.enter_context((folder / f"{name}.csv").open("w", -1, "utf-8-sig", newline=""))
            )
            for name in headers
        }

        def write(name: str, values: Iterable[object]) -> None:
            writers[name].writerow([_cell(value) for value in values])
            counts[name] += 1

        for name, header in headers.items():
            writers[name].writerow(header)
        for case in cases(study):
            for table in tables:
                for row in table.rows(case):
                    write(table.name, row)
        for version in versions:
            described = measure_columns(version)
            for measure in materials(version).catalogue.measures:
                write("measures", [column.value(measure) for column in described])
        for entry in codebook(columns, study.design):
            write("codebook", entry)
    return {f"{name}.csv": counts[name] for name in headers}


def _cell(value: object) -> object:
    match value:
        case str():
            return "'" + value if value.startswith(FORMULA_STARTS) else value
        case bool():
            return int(value)
        case float():
            return round(value, 6) + 0.0  # never -0.0
        case datetime():
            return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value
