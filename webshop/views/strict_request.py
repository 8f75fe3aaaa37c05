"""A request that refuses what it cannot read, where Werkzeug would guess.

Werkzeug takes a broken body for an empty form, and the first of two values for the only one.
Nothing is judged until a view reads it, so a stray parameter turns no household away.
"""

from io import BytesIO
from string import punctuation
from typing import IO, Any
from urllib.parse import quote_from_bytes, unquote_to_bytes

from flask import Request, abort
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_date

URLENCODED, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"


class Fields(ImmutableMultiDict[str, Any]):
    """A field that is read as one value must have one value, of the type that is asked for."""

    def __getitem__(self, key: str) -> Any:
        value = super().__getitem__(key)
        return value if all(each == value for each in self.getlist(key)) else abort(400)

    def get(self, key: str, default: Any = None, type: Any = None) -> Any:  # type: ignore[override]
        if key not in self:
            return default
        try:
            return type(self[key]) if type else self[key]
        except ValueError:
            abort(400)


class StrictParser(FormDataParser):
    def parse(
        self,
        stream: IO[bytes],
        mimetype: str,
        content_length: int | None,
        options: dict[str, str] | None = None,
    ) -> Any:
        self.silent = False
        body = stream.read()
        if len(body) < (content_length or 0):  # Granian hands over what came before the line broke
            abort(400)
        if body and mimetype not in (URLENCODED, MULTIPART):
            abort(415)
        try:
            if mimetype == URLENCODED:
                unquote_to_bytes(body).decode()
            rest, form, files = super().parse(BytesIO(body), mimetype, len(body), options)
        except ValueError:
            abort(400)
        # In multipart, this is what is left of bytes that are not UTF-8.
        if mimetype == MULTIPART and any("\ufffd" in "".join(each) for each in form.listvalues()):
            abort(400)
        return rest, form, files


class StrictRequest(Request):
    parameter_storage_class = Fields
    form_data_parser_class = StrictParser

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # Raw bytes that are not UTF-8 would fail every page, the error page included.
        self.query_string = quote_from_bytes(self.query_string, punctuation).encode()
        for header in ("HTTP_IF_MODIFIED_SINCE", "HTTP_IF_RANGE"):
            try:
                parse_date(self.environ.get(header))
            except OverflowError:  # HTTP says to ignore a date that is none
                del self.environ[header]

    @property
    def want_form_data_parsed(self) -> bool:
        return self.method == "POST"  # also without a Content-Type

    def make_form_data_parser(self) -> FormDataParser:
        # Under Granian, chunks that broke off look like a whole form. Browsers give a length.
        if "Transfer-Encoding" in self.headers:
            abort(411)
        return super().make_form_data_parser()
