"""One order for all of a household's members, from what each is predicted to like."""

from collections.abc import Callable

import numpy as np

from rasch.model import Floats
from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top
from webshop.recommenders.taste import liking

CONFLICT_STYLE = ("assertiveness", "cooperativeness")
LEAST_SAY = 0.1
Rule = Callable[[Floats, tuple[Profile, ...]], Floats]  # from members x measures


def for_all(profile: Profile, stock: Stock, highlight: int, *, rule: Rule) -> Listing:
    members = profile.members or (profile,)
    likings = np.array([list(liking(member, stock.space).values()) for member in members])
    # Or the one who gives the fewest stars would be the most miserable about everything.
    scores = rule(likings - likings.mean(axis=1, keepdims=True), members)
    order = best_first(dict(zip(stock.space.measures, scores.tolist(), strict=True)))
    return from_the_top(order, profile, highlight)


def average(likings: Floats, _members: tuple[Profile, ...]) -> Floats:
    mean: Floats = likings.mean(axis=0)
    return mean


def least_misery(likings: Floats, _members: tuple[Profile, ...]) -> Floats:
    least: Floats = likings.min(axis=0)
    return least


def by_conflict_style(likings: Floats, members: tuple[Profile, ...]) -> Floats:
    """Whoever would hold out for their own way counts more than whoever would give in."""
    styles = np.array([[each.traits.get(name, 0) for name in CONFLICT_STYLE] for each in members])
    say = np.maximum(1 + (styles[:, 0] - styles[:, 1]) / 2, LEAST_SAY)
    mean: Floats = np.average(likings, axis=0, weights=say)
    return mean
