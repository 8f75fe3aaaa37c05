"""A catalogue's measures as a spreadsheet to edit."""

import csv
import io
import re

from msgspec.structs import asdict

from webshop.catalogue import Catalogue
from webshop.catalogue.cells import CHOICES, COLUMNS, FORMULA, RANGES, as_text
from webshop.catalogue.measures import TRANSLATED
from webshop.catalogue.rows import MOST_MEASURES, TRANSLATION_COLUMNS

# Each translation stands beside its original, so that both get edited.
HEADER = [
    name
    for column in COLUMNS
    for name in (column, *(n for n, (_, of) in TRANSLATION_COLUMNS.items() if of == column))
]
WIDE = {*TRANSLATED, *TRANSLATION_COLUMNS, "saving_calculation", "difficulty_basis"}


def as_rows(catalogue: Catalogue) -> dict[str, dict[str, str]]:
    """By measure and column."""
    rows = {}
    for measure in catalogue.measures:
        values = asdict(measure) | {
            name: catalogue.translations.get(language, {}).get(measure.id, {}).get(column)
            for name, (language, column) in TRANSLATION_COLUMNS.items()
        }
        rows[measure.id] = {name: as_text(values[name]) for name in HEADER}
    return rows


def as_csv(catalogue: Catalogue) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADER)
    for row in as_rows(catalogue).values():
        writer.writerow(
            f"'{cell}" if name not in RANGES and re.match(FORMULA, cell) else cell
            for name, cell in row.items()
        )
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark


def as_xlsx(catalogue: Catalogue) -> bytes:
    from xlsxwriter import Workbook

    content, rows = io.BytesIO(), as_rows(catalogue).values()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("measures")
        words = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        figures = book.add_format({"valign": "top"})
        sheet.write_row(0, 0, HEADER, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(HEADER) - 1)
        for x, name in enumerate(HEADER):
            if name in RANGES:
                sheet.set_column(x, x, len(name) + 5, figures)
            else:
                sheet.set_column(x, x, 48 if name in WIDE else 22, words)
            if name in CHOICES:
                choose = {"validate": "list", "source": list(CHOICES[name])}
                sheet.data_validation(1, x, MOST_MEASURES, x, choose)
            for y, row in enumerate(rows, 1):
                if row[name] and name in RANGES:
                    sheet.write_number(y, x, float(row[name]))
                elif row[name]:
                    sheet.write_string(y, x, row[name])
    return content.getvalue()
