"""An uploaded table of answers, with the boxes that say how to read it."""

from flask import abort, request

from webshop.analysis.coding import Coding
from webshop.tables import Table, read_table
from webshop.views.desk.pages import typed, uploaded


def uploaded_answers() -> tuple[Table, Coding, tuple[str, ...]]:
    """The last is the columns to ignore."""
    blank = {"missing": (), "no": ("",)}.get(request.form.get("blank", ""))
    if blank is None:
        abort(400)
    coding = Coding(typed_lines("yes"), typed_lines("no") + blank, typed_lines("missing"))
    with uploaded() as path:
        return read_table(path, typed("sheet") or None), coding, typed_lines("ignore")


def typed_lines(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, typed(field).splitlines())))
