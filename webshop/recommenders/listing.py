"""What every ranker takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.catalogue.scale import Scale
from webshop.recommenders.space import Learnt, Space, space_for


class Asked(StrEnum):
    WEIGHT = "weight"
    PICK = "pick"
    RATING = "rating"
    SINCE = "since"
    SECOND_RATING = "second_rating"


class Said(NamedTuple):
    """About one measure or attribute, on one page of an intake."""

    asked: str
    page: int
    subject: str
    value: int | None  # None: it could not say


@dataclass(frozen=True)
class Profile:
    """What we know of a household."""

    ability: float
    skipped: frozenset[str]  # measures that it already does, or cannot do
    home: Home
    not_done: frozenset[str] = frozenset()  # by its own account
    done: frozenset[str] = frozenset()
    said: tuple[Said, ...] = ()
    seed: tuple[int, ...] = (0,)
    # In the shop so far.
    offered: tuple[str, ...] = ()
    opened: frozenset[str] = frozenset()
    chosen: frozenset[str] = frozenset()

    def having_said(self, more: list[Said]) -> "Profile":
        return replace(self, said=(*self.said, *more))

    def pages(self, asked: Asked) -> list[dict[str, int | None]]:
        found: dict[int, dict[str, int | None]] = {}
        for each in self.said:
            if each.asked == asked:
                found.setdefault(each.page, {})[each.subject] = each.value
        return list(found.values())

    @property
    def ratings(self) -> dict[str, int]:
        return {m: value for page in self.pages(Asked.RATING) for m, value in page.items() if value}

    @property
    def weights(self) -> dict[str, int | None]:
        """As last set, if ever."""
        return next(reversed(self.pages(Asked.WEIGHT)), {})

    def shuffled(self, measures: list[str], purpose: str) -> list[str]:
        """The same each time for this household and purpose."""
        seed = np.random.SeedSequence(self.seed, spawn_key=tuple(purpose.encode()))
        return [measures[n] for n in np.random.default_rng(seed).permutation(len(measures))]


@dataclass(frozen=True, eq=False)
class Stock:
    """What we know of the measures."""

    catalogue: Catalogue
    scale: Scale
    learnt: Learnt | None = None

    @cached_property
    def space(self) -> Space:
        return space_for(self.catalogue, self.scale, self.learnt)


@dataclass(frozen=True)
class Listing:
    order: list[str]  # from a ranker, every measure, skipped ones included
    highlighted: list[str]
    opens_at: int  # an index into order

    def on_offer(self, profile: Profile) -> list[str]:
        """Best first: from where it opens, and round to the top."""
        turned = self.order[self.opens_at :] + self.order[: self.opens_at]
        return [measure for measure in turned if measure not in profile.skipped]


def from_the_top(order: list[str], profile: Profile, highlight: int) -> Listing:
    return Listing(order, [m for m in order if m not in profile.skipped][:highlight], opens_at=0)


def best_first(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=lambda measure: (-scores[measure], measure))


@dataclass(frozen=True)
class Ranker:
    about: str  # for the design form, and for a report's methods
    rank: Callable[[Profile, Stock, int], Listing]  # the number is of measures to highlight
    uses_space: bool = False
    reads: tuple[str, ...] = ()  # intakes
