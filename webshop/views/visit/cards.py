"""A measure's HTML is the same for everyone in such a home, and most of a page's work."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from flask import get_template_attribute
from markupsafe import Markup

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure
from webshop.language import Language, spoken
from webshop.models.participants import Trial

PARTS = "parts/measures.html"


@dataclass
class Card:
    """Each part is drawn once, when a layout first asks for it."""

    measure: Measure
    home: Home
    heading: str
    every_attribute: bool

    @cached_property
    def head(self) -> Markup:
        return _for_any_home("card_head", spoken.get(), self.measure, self.heading)

    @cached_property
    def body(self) -> Markup:
        parts = (self.saving, self.facts, "<details>", self.summary, self.why, "</details>")
        return Markup("".join(parts))

    @cached_property
    def unticked(self) -> Markup:
        return _for_any_home("card_ticks", spoken.get(), self.measure.id)

    @cached_property
    def saving(self) -> Markup:
        return _draw("card_saving", self.measure, self.home)

    @cached_property
    def price(self) -> Markup:
        return _draw("card_price", self.measure, self.home)

    @cached_property
    def facts(self) -> Markup:
        return _draw("card_facts", self.measure, self.home, self.every_attribute)

    @cached_property
    def notes(self) -> Markup:
        return _draw("card_notes", self.measure, self.home)

    @cached_property
    def why(self) -> Markup:
        how = _for_any_home("why_and_how", spoken.get(), self.measure)
        return how + _draw("card_workings", self.measure, self.home)

    @cached_property
    def summary(self) -> Markup:
        return _for_any_home("card_summary", spoken.get(), self.measure)

    @cached_property
    def cells(self) -> Markup:
        return _draw("table_cells", self.measure, self.home)


def cards(trial: Trial, heading: str) -> dict[str, Card]:
    """Where any arm weighs or sorts by the attributes, every arm's cards show them all."""
    every = any(arm.intake == "weights" or arm.layout == "table" for arm in trial.design.arms)
    return _cards(trial.catalogue, trial.home, heading, every, spoken.get())


@lru_cache(maxsize=64)
def _cards(
    catalogue: Catalogue, home: Home, heading: str, every_attribute: bool, _language: Language
) -> dict[str, Card]:
    return {each.id: Card(each, home, heading, every_attribute) for each in catalogue.measures}


@lru_cache(maxsize=8192)
def _for_any_home(macro: str, _language: Language, *arguments: Hashable) -> Markup:
    return _draw(macro, *arguments)


def _draw(macro: str, *arguments: object) -> Markup:
    drawn: Markup = get_template_attribute(PARTS, macro)(*arguments)
    return drawn
