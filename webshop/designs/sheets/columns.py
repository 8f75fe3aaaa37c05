"""The spreadsheet's columns, under the names that people give them."""

import re
from difflib import get_close_matches

from webshop.errors import UserError
from webshop.language import NAMES, Language
from webshop.tables import Table, key


def in_each_language(column: str) -> dict[Language, str]:
    return {language: f"{column}_{language}" for language in NAMES}


TEXT, LOWEST, HIGHEST = map(in_each_language, ("text", "lowest", "highest"))
OF_SCALE = ("points", *LOWEST.values(), *HIGHEST.values(), "trait", "validated_in")
HEADER = ("scale", *TEXT.values(), "reversed", *OF_SCALE)
ALSO_CALLED = {
    "scale": ("subscale", "scale name", "construct", "dimension", "factor", "schaal"),
    "text": ("statement", "item text", "question", "wording", "stelling", "tekst"),
    "reversed": ("reverse", "reverse scored", "reverse coded", "reverse keyed", "r", "omgekeerd"),
    "points": ("scale points", "punten"),
    "lowest": ("low", "lowest label", "lowest point"),
    "highest": ("high", "highest label", "highest point"),
    "trait": (),
    "validated_in": ("validated",),
}
LANGUAGE_NAMES: dict[Language, tuple[str, ...]] = {
    "en": ("en", "english", "engels"),
    "nl": ("nl", "dutch", "nederlands"),
}


def find_columns(table: Table, language: Language) -> dict[str, int]:
    """By their names in HEADER. Words whose heading names no language are in `language`."""
    spellings, top = _spellings(language), f"{table.name}, row {table.header_row}"
    places: dict[str, int] = {}
    for place, heading in enumerate(table.header):
        if (name := spellings.get(key(heading))) and places.setdefault(name, place) != place:
            raise UserError(f"{top}: two columns hold {name}. Delete or rename one.")
    item = table.find("item")  # often only its number
    wordless = places.keys().isdisjoint(TEXT.values())
    if wordless and item is not None and any(re.search(r"\w\s\w", t) for t in table.column(item)):
        places[TEXT[language]] = item
    absent = {spelling: name for spelling, name in spellings.items() if name not in places}
    for heading in unused(table, places):
        for near in get_close_matches(key(heading), absent, 1, 0.8):
            raise UserError(
                f"{top}: is the column '{heading}' meant as {absent[near]}? "
                "Give it that name, or delete it."
            )
    if "scale" not in places or places.keys().isdisjoint(TEXT.values()):
        raise UserError(
            f"{top}, must name the columns, with at least scale and text. "
            "Download the questionnaire for an example."
        )
    return places


def unused(table: Table, places: dict[str, int]) -> list[str]:
    used = set(places.values())
    return [name[:40] for place, name in enumerate(table.header) if name and place not in used]


def _spellings(default: Language) -> dict[str, str]:
    found = {word: TEXT[each] for each, words in LANGUAGE_NAMES.items() for word in words}
    for column, others in ALSO_CALLED.items():
        for name in map(key, (column, *others)):
            if column in HEADER:
                found[name] = column
                continue
            found[name] = f"{column}_{default}"
            for language, words in LANGUAGE_NAMES.items():
                for word in words:
                    found[name + word] = found[word + name] = f"{column}_{language}"
    return found
