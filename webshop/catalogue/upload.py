"""A researcher's own measures, between the spreadsheet and the site."""

from msgspec import Struct

from webshop.catalogue import Catalogue
from webshop.catalogue.cells import COLUMNS, with_hint
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import Measure
from webshop.catalogue.reading import read_translation
from webshop.catalogue.rows import ALL_COLUMNS, LANGUAGES, read_measures
from webshop.language import Language
from webshop.tables import Table, key

SAFETY_COLUMNS = {
    "warning": "no measure will show a safety warning",
    "avoid_when": "no measure will be kept from cold, damp, poor or frail households",
}


class Upload(Struct, frozen=True):
    measures: tuple[Measure, ...]
    translations: dict[Language, dict[str, dict[str, str]]] = {}
    notes: tuple[str, ...] = ()  # on how the file was read

    def catalogue(self, homes: Homes) -> Catalogue:
        return Catalogue(self.measures, homes, self.translations)


def upload_from(table: Table, homes: Homes) -> Upload:
    measures = read_measures(table, homes)
    absent = [column for column in COLUMNS if table.find(column) is None]
    notes = [
        f"Safety: the file has no column {column}, so {consequence}."
        for column, consequence in SAFETY_COLUMNS.items()
        if column in absent
    ]
    if others := [column for column in absent if column not in SAFETY_COLUMNS]:
        notes.append(f"These columns are absent, and count as blank: {', '.join(others)}.")
    known = set(map(key, ALL_COLUMNS))
    unused = [column for column in ALL_COLUMNS if table.find(column) is None]
    if unknown := [with_hint(h, unused) for h in table.header if h and key(h) not in known]:
        notes.append(f"These columns are unknown, and left out: {', '.join(unknown)}.")
    translations = {language: read_translation(table, f"_{language}") for language in LANGUAGES}
    return Upload(measures, translations, tuple(notes))
