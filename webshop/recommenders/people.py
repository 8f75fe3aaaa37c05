"""What has been learnt about kinds of people, as a version stores it. None of it is personal."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.bpr import Bpr
from webshop.recommenders.learned.neighbours import Neighbours
from webshop.recommenders.learned.segments import Segments

DECIMALS = 4


class Need(NamedTuple):
    """What a ranker must have before it is learnt. docs/reference/learning.md has the reasons."""

    households: int
    who: str  # "households that ..."
    designs: tuple[str, ...]  # built-in ones that collect it
    otherwise: str


_OPENED, _LIKED = "opened a measure while browsing", "liked, opened or chose a measure"
_TRAITS = "answered the same trait statements"
_BY_SPACE = "the latent space's popularity"
NEEDS = {
    "most-opened": Need(30, _OPENED, ("segments",), _BY_SPACE),
    "segment-popular": Need(
        100, f"{_OPENED} and {_TRAITS}", ("segments",), "the order of most-opened"
    ),
    "bpr": Need(
        100, _OPENED, ("segments",), "what is near the opened measures in the latent space"
    ),
    "hybrid": Need(100, f"{_OPENED} and {_TRAITS}", ("segments",), "the order of bpr"),
    "personality-neighbours": Need(
        100, f"{_LIKED} and {_TRAITS}", ("personality", "neighbours"), _BY_SPACE
    ),
    "answer-neighbours": Need(
        100,
        f"{_LIKED} and answered questions that were not adaptive",
        ("personality", "neighbours"),
        "the household's answers in the latent space",
    ),
    "mood": Need(
        100,
        "gave their mood and chose or felt good about a measure",
        ("mood",),
        "tastes, and the assumption that a tired or low household wants less effort",
    ),
}


class People(msgspec.Struct, frozen=True):
    """A model is missing where no arm uses it, or where too few households could teach it."""

    measures: tuple[str, ...] = ()  # every model's items
    traits: tuple[str, ...] = ()
    households: dict[str, int] = {}  # that could teach each ranker
    popular: dict[str, Segments] = {}  # these three by ranker
    factorised: dict[str, Bpr] = {}
    neighbours: dict[str, Neighbours] = {}

    def has_learnt(self, ranker: str) -> bool:
        return any(ranker in each for each in (self.popular, self.factorised, self.neighbours))

    def measure_row(self, values: Mapping[str, float]) -> Floats:
        return np.array([[values.get(measure, np.nan) for measure in self.measures]])

    def trait_row(self, levels: Mapping[str, float]) -> Floats:
        return np.array([[levels.get(trait, np.nan) for trait in self.traits]])

    def by_measure(self, scores: Floats, wanted: tuple[str, ...]) -> dict[str, float]:
        """From one row. A measure that was added since the training goes in the middle."""
        known = dict(zip(self.measures, scores[0].tolist(), strict=True))
        middle = sorted(known.values())[len(known) // 2]
        return {measure: known.get(measure, middle) for measure in wanted}

    def pack(self) -> str:
        return msgspec.json.encode(self, enc_hook=_as_lists).decode()

    @classmethod
    def unpack(cls, packed: str) -> "People":
        return msgspec.json.decode(packed, type=cls, dec_hook=lambda _, x: np.array(x, float))


def _as_lists(array: Floats) -> Any:
    return array.round(DECIMALS).tolist()
