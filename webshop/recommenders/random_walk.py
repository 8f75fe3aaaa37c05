"""A random walk with restart over links between measures (Lovász, 1996)."""

from functools import lru_cache

import numpy as np

from rasch.model import Floats
from webshop.recommenders.descriptions import relatedness
from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top
from webshop.recommenders.taste import MIDDLE_RATING

RESTART = 0.2
STRONGEST = 10  # links from each measure, of each kind


def by_random_walk(profile: Profile, stock: Stock, highlight: int) -> Listing:
    """It restarts at what the household does or likes. What it has rated is no discovery."""
    fond = dict.fromkeys(profile.done, 1) | {
        measure: max(0, rating - MIDDLE_RATING) for measure, rating in profile.ratings.items()
    }
    measures = stock.space.measures
    start = np.array([fond.get(measure, 0) for measure in measures], float)
    start = start / start.sum() if start.any() else np.full(len(start), 1 / len(start))
    scores = dict(zip(measures, (start @ _settled_from_each(stock)).tolist(), strict=True))
    order = sorted(best_first(scores), key=profile.ratings.__contains__)
    return from_the_top(order, profile, highlight)


def settled(steps: Floats, restart: float) -> Floats:
    """From each start, the share of its time that it spends at each. Rows of `steps` add to 1."""
    shares: Floats = restart * np.linalg.inv(np.eye(len(steps)) - (1 - restart) * steps)
    return shares


@lru_cache(maxsize=8)
def _settled_from_each(stock: Stock) -> Floats:
    return settled(links(stock), RESTART)


def links(stock: Stock) -> Floats:
    """Half by co-adoption, as the latent space has it, and half by their descriptions."""
    vectors = stock.space.model.vectors
    both: Floats = (_as_steps(vectors @ vectors.T) + _as_steps(relatedness(stock.catalogue))) / 2
    return both


def _as_steps(strength: Floats) -> Floats:
    strength = np.maximum(strength, 0) * (1 - np.eye(len(strength)))
    weakest = np.sort(strength, axis=1)[:, -STRONGEST:][:, :1]
    strength = np.where(strength >= weakest, strength, 0)
    strength[~strength.any(axis=1)] = 1  # from a dead end, anywhere
    steps: Floats = strength / strength.sum(axis=1, keepdims=True)
    return steps
