"""Greedy diversification in the latent space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from webshop.recommenders.space import Space

WIDEST = 0.4  # the share of what is on offer that the highest level draws on
MIDDLE = 0.4


@dataclass(frozen=True)
class Reranker:
    about: str
    # From what is on offer, best first, so many at a level of diversity from 0 to 1.
    pick: Callable[[list[str], Space, int, float], list[str]]
    traits: tuple[str, ...] = ()  # that set the level, in place of the arm
    level: Callable[..., float] | None = None  # from those, in that order


def spread_out(offered: list[str], space: Space, length: int, level: float) -> list[str]:
    """The higher the level, the further down the ranking it may look."""
    beyond = max(0, WIDEST * len(offered) - length)
    return far_apart(offered[: length + round(level * beyond)], space, length)


def far_apart(candidates: list[str], space: Space, length: int) -> list[str]:
    """The first, and then each time the furthest from all that are taken. In their own order."""
    if len(candidates) <= length:
        return candidates
    rows = space.rows(candidates)
    taken, nearest = [0], np.full(len(rows), np.inf)
    while len(taken) < length:
        nearest = np.minimum(nearest, space.distances[rows[taken[-1]], rows])
        nearest[taken] = -1
        taken.append(int(nearest.argmax()))
    return [candidates[n] for n in sorted(taken)]


def mix_ranks(offered: list[str], space: Space, length: int, level: float) -> list[str]:
    """Ferwerda's: each time the best of level x diversity rank + (1 - level) x relevance rank."""
    left = offered[: max(length, round(WIDEST * len(offered)))]
    taken, left = left[:1], left[1:]
    while left and len(taken) < length:
        apart = space.distances[np.ix_(space.rows(left), space.rows(taken))].sum(axis=1)
        by_diversity = (-apart).argsort(kind="stable").argsort()
        mixed = level * by_diversity + (1 - level) * np.arange(len(left))
        taken.append(left.pop(int(mixed.round(9).argmin())))
    return taken


def level_for(conscientiousness: float, agreeableness: float) -> float:
    """Ferwerda found that the conscientious like more, and the agreeable a middle level."""
    return float(
        np.clip(MIDDLE + (1 - MIDDLE) * conscientiousness * (1 - max(agreeableness, 0)), 0, 1)
    )


def diversity_of(measures: list[str], space: Space) -> float | None:
    """The mean distance between two of them, as a share of that in the whole catalogue."""
    if len(measures) < 2 or not space.distances.any():
        return None
    rows, count = space.rows(measures), len(space.measures)
    within = space.distances[np.ix_(rows, rows)].sum() / (len(rows) * (len(rows) - 1))
    return float(within / (space.distances.sum() / (count * (count - 1))))
