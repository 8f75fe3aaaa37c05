"""Numbers as people type them: 1.200, 1 200, 1,200 and 0,21."""

import re
from contextlib import suppress

from babel.numbers import NumberFormatError, parse_decimal

from webshop.language import NAMES

ROUGHLY = re.compile(r"^(±|~|\+/?-|ca\.?|circa|about|ongeveer)", re.IGNORECASE)
CENTS = re.compile(r"(cents?|ct\.?)$", re.IGNORECASE)
THOUSANDS_GAP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")


def readings(typed: str) -> set[float]:
    """Every number that it could mean. People do not always write as their page's language does."""
    text, in_cents = CENTS.subn("", ROUGHLY.sub("", typed.strip()))
    text = THOUSANDS_GAP.sub("", text.strip().removesuffix(",-"))
    found: set[float] = set()
    if re.fullmatch(r"-?[0-9.,]{1,15}", text):
        for language in NAMES:
            with suppress(NumberFormatError):
                found.add(
                    float(parse_decimal(text, language, strict=True) / (100 if in_cents else 1))
                )
    return found
