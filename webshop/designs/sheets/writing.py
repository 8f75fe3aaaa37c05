"""A questionnaire's scales, out to a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

from webshop.catalogue.cells import FORMULA, one_line
from webshop.designs.questionnaires import LikertScale, Questionnaire, Statement
from webshop.designs.sheets.columns import HEADER, HIGHEST, LOWEST, TEXT
from webshop.language import SOURCE, Language, OptionalPhrase

Form = Literal["xlsx", "csv"]
Cells = dict[str, str]  # by column
WIDTHS = dict.fromkeys(TEXT.values(), 60) | {"reversed": 10, "points": 8, "trait": 8}


def spreadsheet(step: Questionnaire, languages: Sequence[Language], form: Form) -> bytes:
    rows = [
        statement_cells(statement, languages) | scale_cells(scale, languages)
        for _, statement, scale in step.in_order
    ]
    return {"xlsx": _xlsx, "csv": _csv}[form]([[row[name] for name in HEADER] for row in rows])


def statement_cells(statement: Statement, languages: Sequence[Language]) -> Cells:
    return _words(statement.text, TEXT, languages) | {"reversed": _yes_no(statement.reversed)}


def scale_cells(scale: LikertScale, languages: Sequence[Language]) -> Cells:
    return {
        "scale": scale.name,
        "points": str(scale.points),
        **_words(scale.lowest, LOWEST, languages),
        **_words(scale.highest, HIGHEST, languages),
        "trait": _yes_no(scale.trait),
        "validated_in": tidied(scale.validated_in),
    }


def tidied(text: str) -> str:
    """Words that are pasted from a PDF bring loose accents, and spaces that do not wrap."""
    return one_line(" ".join(unicodedata.normalize("NFC", text).split()))


def _words(
    phrase: OptionalPhrase, columns: dict[Language, str], languages: Sequence[Language]
) -> Cells:
    if isinstance(phrase, str):
        phrase = {SOURCE if SOURCE in languages else languages[0]: phrase}
    return {column: tidied(phrase.get(language, "")) for language, column in columns.items()}


def _yes_no(value: bool) -> str:
    return "yes" if value else "no"


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    guarded = ([f"'{cell}" if re.match(FORMULA, cell) else cell for cell in row] for row in rows)
    csv.writer(text).writerows([HEADER, *guarded])
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte-order mark


def _xlsx(rows: list[list[str]]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("statements")
        words = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet.write_row(0, 0, HEADER, book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 1)
        for x, name in enumerate(HEADER):
            sheet.set_column(x, x, WIDTHS.get(name, 22), words)
            for y, row in enumerate(rows, 1):
                sheet.write_string(y, x, row[x])
    return content.getvalue()
