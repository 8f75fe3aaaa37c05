"""The household's tastes, moved by its mood: valence and arousal as context."""

import numpy as np

from webshop.recommenders.attributes import EASE
from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top
from webshop.recommenders.taste import liking

# Assumptions, in SDs of liking.
EASE_WHEN_DOWN = 0.5  # a quick job's lead over an installer's, at the lowest and most tired
WHOLE_SHARE = 2.5  # from no one liking a measure to all: 1 over the normal density at its middle


def in_this_mood(profile: Profile, stock: Stock, highlight: int) -> Listing:
    usual, shift = liking(profile, stock.space), _shift(profile, stock)
    return from_the_top(best_first({m: usual[m] + shift[m] for m in usual}), profile, highlight)


def _shift(profile: Profile, stock: Stock) -> dict[str, float]:
    people = stock.people
    if people and (model := people.neighbours.get("mood")):
        in_like_mood = model.scores(people.measure_row({}), np.array([profile.mood]))
        return people.by_measure(WHOLE_SHARE * (in_like_mood - model.overall), stock.space.measures)
    down = sum(max(0, -each) for each in profile.mood) / 2
    return {each.id: EASE_WHEN_DOWN * down * EASE[each.effort] for each in stock.catalogue.measures}
