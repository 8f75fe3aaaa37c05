"""Putting a study's export in a folder, in any format."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from webshop.analysis.report.script import r_script
from webshop.designs import design_toml
from webshop.errors import UserError
from webshop.exports.about import about
from webshop.exports.csv_files import write_csv
from webshop.exports.stream import Progress, Stream, stream
from webshop.models.studies import Study

_PART = re.compile(r"\.part[1-9][0-9]*(?=\.sav\Z)")


def export(
    study: Study, folder: Path, form: str = "csv", progress: Progress | None = None
) -> dict[str, int]:
    """Returns the rows in each file of tables. A failed export leaves an earlier one as it was.

    `progress` is told how many participants have been read, and how many there are.
    """
    write = _writer(form)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as temporary:
            staging = Path(temporary)
            tables = stream(study, progress)
            notes = {
                "exported_design.toml": design_toml(study.design),
                "about_this_export.txt": about(study),
            }
            if form == "csv":
                notes["analysis.R"] = r_script(study.name, study.design, simulated=study.simulated)
            counts = write(tables, staging)
            for name, text in notes.items():
                (staging / name).write_text(text, "utf-8")
            for name in [*counts, *notes]:
                (staging / name).replace(folder / name)
        _remove_leftovers(folder, counts)
    except OSError as error:
        refusal = f"Cannot write the export to {folder}: {error.strerror}."
        if isinstance(error, PermissionError):
            refusal += " If a spreadsheet has one of its files open, close it."
        raise UserError(refusal) from None
    return counts


def _writer(form: str) -> Callable[[Stream, Path], dict[str, int]]:
    """Loads a format's libraries only when it is asked for."""
    match form:
        case "csv":
            return write_csv
        case "xlsx":
            from webshop.exports.xlsx_file import write_xlsx

            return write_xlsx
        case "sav":
            from webshop.exports.sav_files import write_sav

            return write_sav
    raise UserError(f"There is no format {form!r}. Choose csv, xlsx or sav.")


def _remove_leftovers(folder: Path, written: Collection[str]) -> None:
    """An earlier export may have split a table into more parts, or not at all."""
    tables = {_PART.sub("", name) for name in written}
    for path in list(folder.iterdir()):
        if path.name not in written and _PART.sub("", path.name) in tables and path.is_file():
            path.unlink()
