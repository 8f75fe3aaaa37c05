"""What one simulated household likes, and how it says so. docs/simulation.md has the model."""

from functools import lru_cache

import numpy as np

from rasch.model import Floats
from webshop.catalogue import Catalogue
from webshop.recommenders.attributes import ATTRIBUTES, attribute_values
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked
from webshop.recommenders.space import features

# Shares of the variance of liking. No ranker knows the last, or which household has which tastes.
BY_WEIGHTS, BY_FEATURES, ITS_OWN = 0.35, 0.4, 0.25
RATING_NOISE = 0.5  # SDs of liking
DECISIVENESS = 2.0
CANNOT_SAY = 0.03


class Tastes:
    def __init__(self, catalogue: Catalogue, rng: np.random.Generator) -> None:
        self.weights = rng.dirichlet(np.ones(len(ATTRIBUTES)))
        described = _features(catalogue)
        parts = (
            (BY_WEIGHTS, attribute_values(catalogue, catalogue.reference_home) @ self.weights),
            (BY_FEATURES, described @ rng.normal(size=described.shape[1])),
            (ITS_OWN, rng.normal(size=len(described))),
        )
        liking = sum(share**0.5 * (x - x.mean()) / (x.std() or 1) for share, x in parts)
        self.liking: dict[str, float] = dict(zip(catalogue.by_id, np.array(liking), strict=True))

    @property
    def matters_most(self) -> str:
        return ATTRIBUTES[int(self.weights.argmax())]

    def reply(
        self, page: Page, rng: np.random.Generator, noise: float = 1, done: bool = False
    ) -> dict[tuple[Asked, str], int | None]:
        """`noise` multiplies the usual. `done`: it already does the measure that is to be rated."""
        values: dict[tuple[Asked, str], int | None] = {}
        for asked in page.asks:
            said = self._say(asked, page.subjects, rng, noise, done)
            values |= {(asked, subject): said[n] for n, subject in enumerate(page.subjects)}
        return values

    def _say(
        self, asked: Asked, subjects: list[str], rng: np.random.Generator, noise: float, done: bool
    ) -> list[int] | list[None]:
        if asked == Asked.WEIGHT:
            felt = 3 * self.weights / self.weights.max() + rng.normal(0, 0.3 * noise, len(subjects))
            return [int(each) for each in felt.round().clip(0, 3)]
        if asked == Asked.SINCE:
            return [int(rng.integers(1, 5)) * done]
        liking = np.array([self.liking[measure] for measure in subjects])
        if asked == Asked.PICK:
            best = (DECISIVENESS * liking + noise * rng.gumbel(size=len(liking))).argmax()
            return [int(n == best) for n in range(len(liking))]
        rating = round(3 + 1.2 * (liking[0] + rng.normal(0, RATING_NOISE * noise)))
        return [None] if rng.random() < CANNOT_SAY else [min(max(rating, 1), 5)]


@lru_cache(maxsize=8)
def _features(catalogue: Catalogue) -> Floats:
    return features(catalogue)
