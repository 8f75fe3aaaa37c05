"""The model `factors`, for few answers a person: a prior model, corrected where they contradict it.

docs/reference/learning.md has the method, and benchmarks/space.py what it gains.
"""

import numpy as np

from rasch import Responses
from rasch.model import Bools, Floats
from rasch.responses import chunks
from webshop.recommenders.learned import factors
from webshop.recommenders.learned.factors import Factors

DIMENSIONS = 16
FEWEST_PRIOR_ANSWERS = 5  # that the prior's share of yes counts for
PRIOR_PRECISION = 60  # of the prior's correlations: an SD of 0.13
FOLDS, MOST_JUDGES = 5, 1000  # in a fold


def corrected(prior: Factors, answers: Responses, said: Responses) -> Factors:
    """`said` is the same people's every yes and no, of which `answers` are those to questions.

    Only answers give thresholds: elsewhere, an item's share of yes depends on how it was shown.
    """
    related = prior.vectors @ prior.vectors.T
    values, axes = factors.principal_axes(
        _correlations(related, _shares(prior, said), said), related.diagonal(), DIMENSIONS
    )
    vectors = factors.within_bounds(axes * np.sqrt(np.maximum(values, 0)))
    return Factors(factors.thresholds(_shares(prior, answers)), vectors)


def held_out_losses(prior: Factors, answers: Responses, said: Responses) -> tuple[float, float]:
    """The prior's log loss and the corrected model's, on people that the latter did not see.

    Each half of a person's answers is predicted from the other half.
    """
    random = np.random.default_rng(0)
    fold = random.permutation(len(answers)) % FOLDS
    losses: list[Floats] = []
    for n in range(FOLDS):
        judges = np.flatnonzero((fold == n) & (answers.answered > 0))
        if not len(judges):
            continue
        model = corrected(prior, answers.of_people(fold != n), said.of_people(fold != n))
        judged = answers.of_people(random.permutation(judges)[:MOST_JUDGES])
        half = random.random(judged.asked.shape) < 0.5
        for given in (half, ~half):
            losses.append(np.array([log_losses(each, judged, given) for each in (prior, model)]))
    before, after = np.hstack(losses).mean(axis=1)
    return float(before), float(after)


def log_losses(model: Factors, answers: Responses, given: Bools) -> Floats:
    """Of each answer that the model is not given."""
    chance = model.scores(np.where(answers.asked & given, answers.yes, np.nan))
    found: Floats = -np.log(np.where(answers.yes, chance, 1 - chance)[answers.asked & ~given])
    return found


def _shares(prior: Factors, data: Responses) -> Floats:
    """The better the prior's shares fit on the whole, the more answers they count for."""
    expected, count = factors.chances(prior.threshold).clip(0.001, 0.999), data.item_answers
    # Pearson's chi-square, with a floor so that one yes to a rare item does not decide it.
    misfit = (data.item_yes - count * expected) ** 2 / (count * expected * (1 - expected) + 1)
    beyond_chance = max(misfit.sum() - np.count_nonzero(count), 1)
    weight = max(count.sum() / beyond_chance, FEWEST_PRIOR_ANSWERS)
    found: Floats = (data.item_yes + weight * expected) / (count + weight)
    return found


def _correlations(prior: Floats, share: Floats, said: Responses) -> Floats:
    threshold, variance = factors.thresholds(share), share * (1 - share)
    noise, density = np.outer(variance, variance), np.exp(-(threshold**2) / 2) / np.sqrt(2 * np.pi)
    implied = factors.covariance_at(threshold)(prior)
    products, people = _cross_products(said, share)
    # As if each pair's number of people were a product, so that scaling keeps a pattern's rank.
    each = (people + 1).sum(axis=1)
    even = np.outer(each, each) / each.sum()
    sd = np.sqrt(even * noise)
    surprise = _beyond_chance((products - people * implied) / sd, people / even) * sd
    # One Newton step. An item that nearly all or none say yes to tells little, and moves little.
    slope = np.outer(density, density)
    found: Floats = prior + surprise * slope / (even * slope**2 + PRIOR_PRECISION * noise)
    return found.clip(-1, 1)


def _cross_products(said: Responses, share: Floats) -> tuple[Floats, Floats]:
    """Of different items, some people at a time."""
    products, people = np.zeros((2, len(share), len(share)))
    for rows in chunks(*said.asked.shape):
        asked = said.asked[rows].astype(float)
        centred = asked * (said.yes[rows] - share)
        products += centred.T @ centred
        people += asked.T @ asked
    different = 1 - np.eye(len(share))
    return products * different, people * different


def _beyond_chance(surprise: Floats, variance: Floats) -> Floats:
    """Noise alone gives eigenvalues up to Wigner's edge. What lies past it is kept, and shrunk."""
    values, axes = np.linalg.eigh(surprise)
    edge_squared = 4 * variance.sum(axis=1).mean()
    kept = np.sign(values) * np.sqrt(np.maximum(values**2 - edge_squared, 0))
    found: Floats = (axes * kept) @ axes.T
    return found
