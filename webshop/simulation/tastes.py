"""What one simulated household likes, and how it says so. See docs/reference/simulation.md."""

from collections.abc import Sequence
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
READS_FROM = 1.6  # so about five of 70
VARIETY_NOISE = 0.15


class Tastes:
    def __init__(
        self,
        catalogue: Catalogue,
        rng: np.random.Generator,
        traits: Sequence[float] = (),
        traits_matter: float = 0,
    ) -> None:
        """`traits` are in SDs, and explain the share `traits_matter` of the variance of liking."""
        self.weights = rng.dirichlet(np.ones(len(ATTRIBUTES)))
        described = _features(catalogue)
        parts = (
            (BY_WEIGHTS, attribute_values(catalogue, catalogue.reference_home) @ self.weights),
            (BY_FEATURES, described @ rng.normal(size=described.shape[1])),
            (ITS_OWN, rng.normal(size=len(described))),
        )
        liking = sum(share**0.5 * (x - x.mean()) / (x.std() or 1) for share, x in parts)
        if traits and traits_matter:
            by_traits = np.array(traits) @ _drawn_to(catalogue, len(traits)) / len(traits) ** 0.5
            liking = (1 - traits_matter) ** 0.5 * liking + traits_matter**0.5 * by_traits
        self.liking: dict[str, float] = dict(zip(catalogue.by_id, np.array(liking), strict=True))

    @property
    def matters_most(self) -> str:
        return ATTRIBUTES[int(self.weights.argmax())]

    def reply(
        self,
        page: Page,
        rng: np.random.Generator,
        noise: float = 1,
        facts: Sequence[float] = (0,),
        lift: float = 0,
    ) -> dict[tuple[Asked, str], int | None]:
        """`noise` multiplies the usual. `facts` has, for each subject, what is not a matter of
        taste: whether it is done, the chance that it is known, or how varied a list was.
        `lift` is added to the liking of a suggestion that is asked about.
        """
        values: dict[tuple[Asked, str], int | None] = {}
        for asked in page.asks:
            said = self._say(asked, page.subjects, rng, noise, facts, lift)
            values |= {(asked, subject): said[n] for n, subject in enumerate(page.subjects)}
        return values

    def _say(
        self,
        asked: Asked,
        subjects: list[str],
        rng: np.random.Generator,
        noise: float,
        facts: Sequence[float],
        lift: float,
    ) -> list[int] | list[None]:
        if asked == Asked.WEIGHT:
            felt = 3 * self.weights / self.weights.max() + rng.normal(0, 0.3 * noise, len(subjects))
            return [int(each) for each in felt.round().clip(0, 3)]
        if asked == Asked.SINCE:
            return [int(rng.integers(1, 5)) * bool(facts[0])]
        if asked in (Asked.MOOD, Asked.AROUSAL):
            return [_on_five_points(each) for each in rng.normal(size=len(subjects))]
        if asked == Asked.KNEW:
            return [int(rng.random() < facts[0])]
        if asked == Asked.VARIED:
            return _best(np.array(facts) + noise * rng.normal(0, VARIETY_NOISE, len(facts)))
        liking = np.array([self.liking[measure] for measure in subjects])
        if asked == Asked.READ:
            return [
                int(each > READS_FROM)
                for each in liking + rng.normal(0, noise * RATING_NOISE, len(liking))
            ]
        if asked == Asked.PICK:
            return _best(DECISIVENESS * liking + noise * rng.gumbel(size=len(liking)))
        felt = liking[0] + rng.normal(0, RATING_NOISE * noise)
        felt += lift * (asked in (Asked.LIKES, Asked.VALENCE))
        if asked == Asked.LIKES:
            return [int(felt > 0)]
        unsure = asked != Asked.VALENCE and rng.random() < CANNOT_SAY
        return [None] if unsure else [_on_five_points(felt)]


def _on_five_points(sds: float) -> int:
    return min(max(round(3 + 1.2 * sds), 1), 5)


def _best(values: Floats) -> list[int]:
    return [int(n == values.argmax()) for n in range(len(values))]


@lru_cache(maxsize=8)
def _drawn_to(catalogue: Catalogue, traits: int) -> Floats:
    """Traits x measures, in SDs. Made up, and the same in every simulation."""
    described = _features(catalogue)
    pull = np.random.default_rng(0).normal(size=(traits, described.shape[1])) @ described.T
    scaled: Floats = pull / np.maximum(pull.std(axis=1, keepdims=True), 1e-12)
    return scaled


@lru_cache(maxsize=8)
def _features(catalogue: Catalogue) -> Floats:
    return features(catalogue)
