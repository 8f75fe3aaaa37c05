"""Writing tables as one Excel workbook."""

import re
from math import isfinite
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from webshop.exports.stream import Cell, Stream

MAX_ROWS = 1_048_576  # with the header
MAX_TEXT = 32_767  # UTF-16 units, of which an emoji takes two
LONG_TEXTS = "long_texts"
CUT = f" [cut: see the sheet {LONG_TEXTS}]"
_NOT_XML = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_TO_ESCAPE = re.compile(rf"[{_NOT_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_XML}])")


def write_xlsx(tables: Stream, folder: Path) -> dict[str, int]:
    path = folder / f"{tables.study}.xlsx"
    # Rows wait beside the workbook, because the system's temporary folder may be in memory.
    book = _Book(Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}))
    count = 0
    try:
        for name, columns in tables.columns.items():
            book.add_table(name, [column.name for column in columns])
        for name, row in tables.rows:
            book.add_row(name, row)
            count += 1
        book.workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError inside
    finally:
        for sheet in book.workbook.worksheets():
            sheet.row_data_fh.close()  # or Windows cannot clear up after a failure
    return {path.name: count}


class _Sheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(data: str) -> str:
        """XlsxWriter's own misses escapes that overlap: _x0041_x0042_ would read as _x0041B."""
        return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", data)


class _Book:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self.bold = workbook.add_format({"bold": True})
        self.headers: dict[str, list[str]] = {}
        self.sheets: dict[str, Worksheet] = {}  # each table's latest
        self.counts: dict[str, int] = {}

    def add_table(self, name: str, header: list[str]) -> None:
        self.headers[name], self.counts[name] = header, 0
        self._add_sheet(name, name)

    def add_row(self, name: str, row: list[Cell]) -> None:
        full_sheets, above = divmod(self.counts[name], MAX_ROWS - 1)
        if full_sheets and not above:
            self._add_sheet(name, f"{name}_{full_sheets + 1}")
        self.counts[name] += 1
        sheet, y = self.sheets[name], above + 1
        # Never write(), which would guess at formulas and links.
        for x, value in enumerate(row):
            if isinstance(value, str):
                if len(value) > MAX_TEXT // 2 and len(value.encode("utf-16-le")) > 2 * MAX_TEXT:
                    value = self._set_aside(value, f"{sheet.name}!{xl_rowcol_to_cell(y, x)}")
                if value:
                    sheet.write_string(y, x, value)
            elif value is not None:
                if isfinite(value):
                    sheet.write_number(y, x, value)
                else:
                    sheet.write_string(y, x, str(value))

    def _add_sheet(self, name: str, title: str) -> None:
        sheet = self.sheets[name] = self.workbook.add_worksheet(title, _Sheet)
        sheet.freeze_panes(1, 0)
        for x, heading in enumerate(self.headers[name]):
            sheet.write_string(0, x, heading, self.bold)

    def _set_aside(self, text: str, cell: str) -> str:
        """Keeps the whole text in pieces that fit, and returns what its own cell shows."""
        if LONG_TEXTS not in self.headers:
            self.add_table(LONG_TEXTS, ["cell", "piece", "text"])
        size = (MAX_TEXT - len(CUT)) // 2
        for piece, start in enumerate(range(0, len(text), size), 1):
            self.add_row(LONG_TEXTS, [cell, piece, text[start : start + size]])
        return text[:size] + CUT
