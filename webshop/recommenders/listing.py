"""What every ranker takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.catalogue.scale import Scale
from webshop.recommenders.people import People
from webshop.recommenders.space import Learnt, Space, space_for

MOOD = ("valence", "arousal")


class Asked(StrEnum):
    WEIGHT = "weight"
    PICK = "pick"
    RATING = "rating"
    SINCE = "since"
    SECOND_RATING = "second_rating"
    READ = "read"
    MOOD = "mood"  # its subjects are valence and arousal
    KNEW = "knew"
    LIKES = "likes"
    VALENCE = "valence"
    AROUSAL = "arousal"
    VARIED = "varied"  # its subjects are turns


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
    traits: Mapping[str, float] = field(default_factory=dict)  # from -1 to 1, in the design's order
    members: tuple["Profile", ...] = ()  # where the list is for several; it is among them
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
    def answers(self) -> dict[str, float]:
        """1 for what it does, and 0 for what it does not."""
        return dict.fromkeys(self.not_done, 0.0) | dict.fromkeys(self.done, 1.0)

    @property
    def ratings(self) -> dict[str, int]:
        return {m: value for page in self.pages(Asked.RATING) for m, value in page.items() if value}

    @property
    def weights(self) -> dict[str, int | None]:
        """As last set, if ever."""
        return next(reversed(self.pages(Asked.WEIGHT)), {})

    @property
    def read(self) -> set[str]:
        """What it opened or ticked while it looked around."""
        return {each.subject for each in self.said if each.asked == Asked.READ and each.value}

    @property
    def mood(self) -> tuple[float, float]:
        """Valence and arousal, from -1 to 1."""
        felt = {each.subject: each.value for each in self.said if each.asked == Asked.MOOD}
        valence, arousal = (((felt.get(name) or 3) - 3) / 2 for name in MOOD)
        return valence, arousal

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
    people: People | None = None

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
    needs: tuple[str, ...] = ()  # of: space, people, traits, and the steps browse, mood, together
    traits: tuple[str, ...] = ()  # that it needs by name
    reads: tuple[str, ...] = ()  # intakes
