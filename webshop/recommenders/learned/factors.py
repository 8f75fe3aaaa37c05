"""A probit factor model: yes if threshold + item vector . taste + noise > 0.

Taste is standard normal, and the noise makes each item's variance up to 1. The vectors come from
the items' tetrachoric correlations, with the eigenvalues shrunk. A person's taste is a posterior,
by expectation propagation (Minka, 2001), so that few answers give cautious chances.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import Learner, Setting, Settings
from webshop.recommenders.learned.moments import cross_products, shares

LEAST_NOISE = 0.15
FACTORING_ROUNDS = 6
SERIES_TERMS = 12
STEPS = (0.8, 0.8, 0.8)  # all answers update at once, so a full step would overshoot

# NumPy has no normal distribution function, and scoring must not load SciPy.
_Z = np.linspace(-8, 8, 1601)
_CDF = np.array([math.erfc(-z / math.sqrt(2)) / 2 for z in _Z])
_MILLS = np.exp(-(_Z**2) / 2) / math.sqrt(2 * math.pi) / _CDF


@dataclass(frozen=True, eq=False)
class Factors:
    threshold: Floats
    vectors: Floats  # items x factors; the product of two is those items' latent correlation

    def scores(self, answers: Floats) -> Floats:
        _, mean, variance = self._posterior(answers)
        return chances((self.threshold + mean) / np.sqrt(self._noise + variance))

    def tastes(self, answers: Floats) -> Floats:
        """People x factors, in the space of `vectors`."""
        return self._posterior(answers)[0]

    @property
    def _noise(self) -> Floats:
        noise: Floats = 1 - (self.vectors**2).sum(axis=1)
        return noise

    def _posterior(self, answers: Floats) -> tuple[Floats, Floats, Floats]:
        """Each person's mean taste, and the mean and variance of its product with each item."""
        items, size = self.vectors.shape
        products = (self.vectors[:, :, None] * self.vectors[:, None]).reshape(items, -1)
        sign, noise = np.nan_to_num(2 * answers - 1), self._noise  # 0 where unasked
        # Each answer stands in as a normal factor, with this precision and precision x mean.
        precision, pull, mean = np.zeros((3, *answers.shape))
        variance = np.tile(1 - noise, (len(answers), 1))
        for step in STEPS:
            rest = 1 - variance * precision
            others_mean, others_variance = (mean - variance * pull) / rest, variance / rest
            sd = np.sqrt(noise + others_variance)
            z = np.clip(sign * (self.threshold + others_mean) / sd, _Z[0], _Z[-1])
            mills = np.interp(z, _Z, _MILLS)
            slope, bend = sign * mills / sd, sign**2 * mills * (mills + z) / sd**2
            left = 1 - others_variance * bend
            precision += step * (bend / left - precision)
            pull += step * ((slope + others_mean * bend) / left - pull)
            spread = np.linalg.inv((precision @ products).reshape(-1, size, size) + np.eye(size))
            taste = (spread @ (pull @ self.vectors)[:, :, None])[:, :, 0]
            mean, variance = taste @ self.vectors.T, spread.reshape(-1, size**2) @ products.T
        return taste, mean, variance


def train(answers: Floats, settings: Settings, _seed: int) -> Factors:
    threshold = thresholds(shares(answers))
    related = _tetrachoric(_covariances(answers, threshold, settings["prior_people"]), threshold)
    explained = np.where(np.isnan(answers).all(axis=0), 0, 0.5)
    values, axes = principal_axes(related, explained, int(settings["factors"]))
    vectors = axes * np.sqrt(np.maximum(values - settings["shrinkage"], 0))
    return Factors(threshold, within_bounds(vectors))


def thresholds(share: Floats) -> Floats:
    return np.array([NormalDist().inv_cdf(each) for each in share])


def chances(threshold: Floats) -> Floats:
    found: Floats = np.interp(threshold, _Z, _CDF)
    return found


def principal_axes(related: Floats, explained: Floats, size: int) -> tuple[Floats, Floats]:
    """Eigenvalues and axes, largest first. `explained` is a first guess at the diagonal."""
    related = related.copy()
    for _ in range(FACTORING_ROUNDS):
        np.fill_diagonal(related, explained)
        values, axes = np.linalg.eigh(related)
        values, axes = values[::-1][:size], axes[:, ::-1][:, :size]
        explained = np.minimum(axes**2 @ np.maximum(values, 0), 1 - LEAST_NOISE)
    return values, axes


def within_bounds(vectors: Floats) -> Floats:
    too_long = np.maximum((vectors**2).sum(axis=1) / (1 - LEAST_NOISE), 1)
    shortened: Floats = vectors / np.sqrt(too_long)[:, None]
    return shortened


def _covariances(answers: Floats, threshold: Floats, prior_people: float) -> Floats:
    """As if that many more people had shown each pair to be as related as the average pair.

    So where few answered the same two items, it falls back on one ability, as in Rasch's model.
    """
    products, people = cross_products(answers)
    density = np.exp(-(threshold**2) / 2) / math.sqrt(2 * math.pi)
    slope = np.outer(density, density)  # of a covariance, in its latent correlation
    pairs = np.triu_indices(len(slope), 1)
    average = products[pairs].sum() / ((people * slope)[pairs].sum() + 1)
    found: Floats = (products + prior_people * average * slope) / (people + prior_people)
    return found


def covariance_at(threshold: Floats) -> Callable[[Floats], Floats]:
    """Pearson's series for the covariances of cut normals, given their correlations."""
    hermite = np.polynomial.hermite_e.hermevander(threshold, SERIES_TERMS - 1)
    terms = hermite.T * np.exp(-(threshold**2) / 2) / math.sqrt(2 * math.pi)
    series = [np.outer(term, term) / math.factorial(n + 1) for n, term in enumerate(terms)]
    return lambda related: related * np.polynomial.polynomial.polyval(related, series, tensor=False)


def _tetrachoric(covariance: Floats, threshold: Floats) -> Floats:
    """The correlations that give those covariances, by bisection."""
    implied, found = covariance_at(threshold), np.zeros_like(covariance)
    for halving in range(1, 11):
        found += np.sign(covariance - implied(found)) * 0.5**halving
    return found


LEARNER = Learner(
    "A probit factor model of tastes, which learns from the noes as much as from the yeses.",
    train,
    gives_probabilities=True,
    settings={
        "factors": Setting(16, 1, 32),
        "shrinkage": Setting(0.3, 0.03, 3.0),
        "prior_people": Setting(100.0, 3.0, 1000.0),
    },
)
