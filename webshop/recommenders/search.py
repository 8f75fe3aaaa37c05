"""Narrowing a list to what a household asks for."""

from dataclasses import dataclass
from unicodedata import normalize

from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure
from webshop.catalogue.savings import cost


@dataclass(frozen=True)
class Search:
    words: str = ""
    room: str = ""
    effort: str = ""
    budget: float | None = None

    def __bool__(self) -> bool:
        return self != Search()

    def finds(self, measure: Measure, home: Home) -> bool:
        if self.room not in ("", measure.room) or self.effort not in ("", measure.effort):
            return False
        if self.budget is not None and cost([measure], home)[1] > self.budget:
            return False
        texts = (measure.title, measure.question, measure.why, measure.how, measure.keywords)
        text = _plain(" ".join(texts)) if self.words else ""
        return all(word in text for word in _plain(self.words).split())


def _plain(text: str) -> str:
    return normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
