"""From households' rows to what a version stores. See docs/reference/learning.md."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned import bpr, neighbours, segments
from webshop.recommenders.people import NEEDS, People

FALLS_BACK_ON = {"segment-popular": "most-opened", "hybrid": "bpr"}


class Lesson(NamedTuple):
    """For one ranker, of the same households. NaN is unknown."""

    liked: Floats  # households x measures, of 1 and 0
    features: Floats  # households x whatever tells them apart: traits, answers, mood or nothing

    @property
    def households(self) -> int:
        """That have something to teach."""
        described = ~np.isnan(self.features).all(axis=1) | (not self.features.shape[1])
        return int(((self.liked == 1).any(axis=1) & described).sum())


def with_fallbacks(rankers: Iterable[str]) -> list[str]:
    """Those that learn from people, and those that they fall back on."""
    used = {each for ranker in rankers for each in (ranker, FALLS_BACK_ON.get(ranker))}
    return [ranker for ranker in NEEDS if ranker in used]


def teach(
    lessons: Mapping[str, Lesson], measures: tuple[str, ...], traits: tuple[str, ...]
) -> People:
    from threadpoolctl import threadpool_limits

    people = People(measures, traits, {name: each.households for name, each in lessons.items()})
    with threadpool_limits(1):  # the products are too small to gain from more
        for ranker, lesson in lessons.items():
            if people.households[ranker] < NEEDS[ranker].households:
                continue
            if ranker in ("most-opened", "segment-popular"):
                people.popular[ranker] = segments.LEARNER.fit(*lesson)
            elif ranker in ("bpr", "hybrid"):
                people.factorised[ranker] = bpr.HYBRID.fit(*lesson)
            else:
                people.neighbours[ranker] = neighbours.BY_TRAITS.fit(*lesson)
    return people
