"""One cell of a spreadsheet of measures, as people type it."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from math import isnan
from typing import get_args, get_type_hints

from webshop.catalogue.icons import icon_names
from webshop.catalogue.measures import Concern, Measure
from webshop.tables import key, number

COLUMNS = Measure.__struct_fields__
REQUIRED = ("id", "category", "title", "question", "why", "how", "effort", "tenants", "difficulty")
CHOICES: dict[str, tuple[str, ...]] = {
    name: get_args(get_type_hints(Measure)[name])
    for name in ("category", "effort", "tenants", "room", "settled_by_home", "comfort")
}
LISTS = ("end_uses", "needs", "avoid_when", "ruled_out_by")
RANGES = {
    "share": (0, 1),
    "electricity_added": (0, 10),
    "generates_kwh": (0, 1_000_000),
    "own_use_share": (0, 1),
    "cost_low": (0, 1_000_000),
    "cost_high": (0, 1_000_000),
    "adoption_percent": (0, 100),
    "difficulty": (-10, 10),
    "difficulty_sd": (0.01, 5),
}
PER_CENT = {"share": 100, "own_use_share": 100, "adoption_percent": 1}  # what "20%" is divided by
LARGE = ("cost_low", "cost_high", "generates_kwh")
LONGEST = {"id": 60, "alternatives": 60, "title": 120, "question": 250}
LONGEST_OTHER = 1000
BLANK = (
    dict.fromkeys(RANGES, 0.0)
    | dict.fromkeys(LISTS, ())
    | {"adoption_percent": None, "difficulty_sd": 1.0}
    | {"room": "whole-home", "settled_by_home": "no", "comfort": "same"}
)
ICONS = {
    "heating": "heater",
    "insulation": "house",
    "hot-water": "shower-head",
    "kitchen": "cooking-pot",
    "laundry": "washing-machine",
    "lighting": "lightbulb",
    "devices": "plug-zap",
    "generation": "sun",
}
FORMULA = "[=+@-]"  # how one starts


class BadCell(ValueError):
    """Its message follows the name of the column."""


def read_cell(column: str, cell: str) -> object:
    text = read_text(column, cell)
    if not text:
        if column in REQUIRED:
            raise BadCell("must be filled in")
        return BLANK.get(column, "")
    if column in RANGES:
        return _number(column, text)
    if column in CHOICES:
        return _choice(text, CHOICES[column])
    if column in LISTS:
        names = re.findall(r"[^\s,;]+", text.lower())
        if column == "avoid_when":
            names = [_choice(name, get_args(Concern)) for name in names]
        return tuple(dict.fromkeys(names))
    if column == "id" and not re.fullmatch("[a-z0-9-]+", text.lower()):
        raise BadCell(f"may hold only the letters a to z, digits and hyphens, not '{text}'")
    if column == "icon" and text.lower() not in icon_names():
        raise BadCell(
            f"has {with_hint(text.lower(), icon_names())}, which is no icon. "
            "Choose one at lucide.dev/icons, or leave it blank"
        )
    return text.lower() if column in ("id", "icon", "alternatives") else text


def one_line(cell: str) -> str:
    """And without the apostrophe that kept a spreadsheet from calculating it."""
    return re.sub(f"^'+(?={FORMULA})", "", re.sub(r"[\x00- ]+", " ", cell).strip())


def read_text(column: str, cell: str) -> str:
    text = one_line(cell)
    if len(text) > (longest := LONGEST.get(column, LONGEST_OTHER)):
        raise BadCell(f"has {len(text):,} characters, and may have {longest:,}")
    return text


def as_text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(value)
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def with_hint(name: str, known: Collection[str]) -> str:
    near = get_close_matches(name, known, 1)
    return f"'{name}' (did you mean '{near[0]}'?)" if near else f"'{name}'"


def _number(column: str, text: str) -> float:
    digits = text.strip("€ ") if column.startswith("cost_") else text
    if column in PER_CENT and digits.endswith("%"):
        value = round(number(digits[:-1]) / PER_CENT[column], 12)
    else:
        value = number(digits)
    if column in LARGE and re.search(r"\d[., ']\d{3}(?!\d)", digits):  # 1.200: which?
        raise BadCell(f"must be written without separators, not as '{text}'")
    if isnan(value):
        raise BadCell(f"must be a plain number, not '{text}'")
    low, high = RANGES[column]
    if not low <= value <= high:
        hint = ". For 20%, write 0.2" if high == 1 else ""
        raise BadCell(f"must be from {low:,} to {high:,}, not {text}{hint}")
    return value


def _choice(text: str, choices: tuple[str, ...]) -> str:
    for choice in choices:
        if key(choice) == key(text):
            return choice
    raise BadCell(f"must be {', '.join(choices[:-1])} or {choices[-1]}, not '{text}'")
