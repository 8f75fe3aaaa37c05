"""The measures on offer, and the homes that their figures are for."""

from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from webshop.catalogue.home import Home, reference_home
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import Measure
from webshop.catalogue.reading import read_homes, read_translation
from webshop.catalogue.rows import LANGUAGES, read_measures
from webshop.language import Language
from webshop.tables import read_table

DATA = Path(__file__).parent / "data"
BUILTIN_HOMES = DATA / "home.toml"


class Catalogue(Struct, frozen=True, eq=False, dict=True):
    measures: tuple[Measure, ...]
    homes: Homes = field(name="home")
    # By language, measure and column.
    translations: dict[Language, dict[str, dict[str, str]]] = {}

    @cached_property
    def by_id(self) -> dict[str, Measure]:
        return {measure.id: measure for measure in self.measures}

    @cached_property
    def reference_home(self) -> Home:
        return reference_home(self.homes)

    @cached_property
    def _translated(self) -> dict[Language, "Catalogue"]:
        return {
            language: Catalogue(
                tuple(replace(measure, **texts.get(measure.id, {})) for measure in self.measures),
                self.homes,
            )
            for language, texts in self.translations.items()
        }

    def in_language(self, language: Language) -> "Catalogue":
        return self._translated.get(language, self)


@cache
def builtin_catalogue() -> Catalogue:
    measures = read_measures(read_table(DATA / "measures.csv"))
    translations = {
        language: read_translation(read_table(DATA / f"measures.{language}.csv"))
        for language in LANGUAGES
    }
    return Catalogue(measures, read_homes(BUILTIN_HOMES, measures), translations)
