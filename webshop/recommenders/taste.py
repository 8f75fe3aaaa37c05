"""A household's vector in the latent space, from its answers, ratings and choices."""

import numpy as np

from rasch.model import Floats
from webshop.recommenders.listing import Asked, Listing, Profile, Stock, best_first, from_the_top
from webshop.recommenders.space import Space

# Assumptions, with liking in SDs. docs/reference/recommenders.md gives the reasons.
POPULARITY = 0.2
MIDDLE_RATING, RATING_SD, RATING_NOISE = 3, 1.2, 0.6
DECISIVENESS = 2.0  # log odds of being picked, for one SD of liking
OWN_RATING, OWN_PICK = 0.5, 0.3  # what the vector cannot explain stays with that measure


def best_liked(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(best_first(liking(profile, stock.space)), profile, highlight)


def liking(profile: Profile, space: Space) -> dict[str, float]:
    predicted = POPULARITY * space.model.threshold + space.model.vectors @ vector(profile, space)
    for row, rating in _ratings(profile, space).items():
        predicted[row] += OWN_RATING * (rating - predicted[row])
    predicted[[picked for _, picked in _choices(profile, space)]] += OWN_PICK
    return dict(zip(space.measures, predicted.tolist(), strict=True))


def vector(profile: Profile, space: Space) -> Floats:
    """Each rating or choice is one Newton step, so that later ones move it less."""
    vectors, usual = space.model.vectors, POPULARITY * space.model.threshold
    does = profile.answers
    taste: Floats = space.model.tastes(np.array([[does.get(m, np.nan) for m in space.measures]]))[0]
    precision = np.eye(len(taste))
    for row, rating in _ratings(profile, space).items():
        precision += np.outer(vectors[row], vectors[row]) / RATING_NOISE
        surprise = rating - usual[row] - vectors[row] @ taste
        taste += np.linalg.solve(precision, vectors[row] * surprise / RATING_NOISE)
    for shown, picked in _choices(profile, space):
        odds = np.exp(DECISIVENESS * (usual[shown] + vectors[shown] @ taste))
        chance = odds / odds.sum()
        expected = chance @ vectors[shown]
        apart = vectors[shown] - expected
        precision += DECISIVENESS**2 * (apart.T * chance) @ apart
        taste += np.linalg.solve(precision, DECISIVENESS * (vectors[picked] - expected))
    return taste


def _ratings(profile: Profile, space: Space) -> dict[int, float]:
    """A later round's catalogue may lack a measure."""
    return {
        space.index[measure]: (rating - MIDDLE_RATING) / RATING_SD
        for measure, rating in profile.ratings.items()
        if measure in space.index
    }


def _choices(profile: Profile, space: Space) -> list[tuple[list[int], int]]:
    return [
        (space.rows(filter(space.index.__contains__, page)), space.index[measure])
        for page in profile.pages(Asked.PICK)
        for measure, picked in page.items()
        if picked and measure in space.index
    ]
