"""Bayesian personalised ranking (Rendle et al., 2009), and the hybrid of Graus et al. (2018).

A score is b + q . (p + the sum of the person's traits' vectors). The loss is, for each yes, the
mean over that person's noes of -log sigmoid(its score - the no's). `implicit`'s BPR takes no
traits, reads unasked as no, and cannot place a new person, so this is fitted here.
"""

from dataclasses import dataclass

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import PersonLearner, Setting, Settings
from webshop.recommenders.learned.splits import medians_of, sides

STEPS, FIRST_STEP = 120, 0.15
FEWEST_PAIRS = 10_000  # in a step
BIAS_PENALTY = 1.0
PLACING_STEPS = 3


@dataclass(frozen=True, eq=False)
class Bpr:
    bias: Floats
    vectors: Floats  # items x factors
    medians: Floats  # none in the plain model
    trait_vectors: Floats  # sides x factors
    penalty: float  # on a person's own vector

    def scores(self, answers: Floats, traits: Floats) -> Floats:
        side = sides(traits[:, : len(self.medians)], self.medians)
        by_traits = side @ self.trait_vectors.reshape(-1, self.vectors.shape[1])
        start = self.bias + by_traits @ self.vectors.T
        found: Floats = start + self._own_vectors(answers, start) @ self.vectors.T
        return found

    def _own_vectors(self, answers: Floats, start: Floats) -> Floats:
        """Newton steps on the loss, with its largest curvature, so that none overshoots."""
        q, size = self.vectors, self.vectors.shape[1]
        no = (answers == 0) / np.maximum((answers == 0).sum(axis=1, keepdims=True), 1)
        yes = (answers == 1) * no.any(axis=1, keepdims=True)
        own, (who, item) = np.zeros((len(answers), size)), np.nonzero(yes)
        if not len(who):
            return own
        squares = (q[:, :, None] * q[:, None]).reshape(len(q), -1)
        both = (yes + yes.sum(axis=1, keepdims=True) * no) @ squares
        mixed = (yes @ q)[:, :, None] * (no @ q)[:, None]
        curvature = (both.reshape(-1, size, size) - mixed - mixed.transpose(0, 2, 1)) / 4
        inverse = np.linalg.inv(curvature + self.penalty * np.eye(size))
        (people, firsts), against = np.unique(who, return_index=True), no[who]
        for _ in range(PLACING_STEPS):
            odds = np.exp(start + own @ q.T)
            wrong = odds[who]  # for each yes, the chance that each no beats it
            wrong *= against / (wrong + odds[who, item, None])
            pull = np.zeros_like(start)
            pull[who, item] = wrong.sum(axis=1)
            pull[people] -= np.add.reduceat(wrong, firsts)
            own += (inverse @ (pull @ q - self.penalty * own)[:, :, None])[:, :, 0]
        return own


def train(answers: Floats, traits: Floats, settings: Settings, seed: int) -> Bpr:
    """Each step sets every yes against newly drawn noes, and moves all the vectors by Adam."""
    mixed = (answers == 1).any(axis=1) & (answers == 0).any(axis=1)
    medians, answers = medians_of(traits), answers[mixed]
    side, (people, items) = sides(traits[mixed], medians), answers.shape
    random, size = np.random.default_rng(seed), int(settings["factors"])
    # As the largest pattern in pure noise grows, so that one setting suits any size.
    penalty = settings["regularisation"] * (people**0.5 + items**0.5)
    penalties = (BIAS_PENALTY, penalty, penalty, penalty * settings.get("trait_regularisation", 1))
    q, p = (random.normal(0, 0.1, (rows, size)) for rows in (items, people))
    bias, y = np.zeros(items), np.zeros((side.shape[1], size))
    adam, pairs = _Adam([bias, q, p, y]), _Pairs(answers)
    for step in range(STEPS):
        person = p + side @ y
        slope = pairs.slope(bias + person @ q.T, random)
        by_person = slope @ q
        slopes = (slope.sum(axis=0), slope.T @ person, by_person, side.T @ by_person)
        adam.step(slopes, penalties, FIRST_STEP * (1 - step / STEPS))
    return Bpr(bias, q, medians, y, penalty)


class _Pairs:
    def __init__(self, answers: Floats) -> None:
        """Cells are numbered row by row."""
        yes, noes = np.flatnonzero(answers == 1), (answers == 0).sum(axis=1)
        self.draws = min(1 + FEWEST_PAIRS // max(len(yes), 1), answers.shape[1])
        self.yes, self.no = yes.repeat(self.draws), np.flatnonzero(answers == 0)
        who = self.yes // answers.shape[1]
        self.first_no, self.noes = (noes.cumsum() - noes)[who], noes[who]

    def slope(self, scores: Floats, random: np.random.Generator) -> Floats:
        """Of the loss, for each score."""
        no = self.no[self.first_no + (random.random(len(self.yes)) * self.noes).astype(int)]
        wrong = 1 / (1 + np.exp(scores.take(self.yes) - scores.take(no))) / self.draws
        cells, signed = np.concatenate([no, self.yes]), np.concatenate([wrong, -wrong])
        return np.bincount(cells, signed, scores.size).astype(float).reshape(scores.shape)


class _Adam:
    """Kingma and Ba (2015). It changes the arrays in place."""

    def __init__(self, arrays: list[Floats]) -> None:
        self.parts = [(each, np.zeros_like(each), np.zeros_like(each)) for each in arrays]
        self.steps = 0

    def step(self, slopes: tuple[Floats, ...], penalties: tuple[float, ...], length: float) -> None:
        self.steps += 1
        length *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.8**self.steps)
        for (values, mean, square), slope, penalty in zip(
            self.parts, slopes, penalties, strict=True
        ):
            whole = slope + penalty * values
            mean += 0.2 * (whole - mean)
            square += 0.01 * (whole**2 - square)
            values -= length * mean / (np.sqrt(square) + 1e-8)


SETTINGS = {"factors": Setting(8, 2, 16), "regularisation": Setting(0.035, 0.01, 1.0)}
PLAIN = PersonLearner(
    "Matrix factorisation by Bayesian personalised ranking. It uses no traits.",
    lambda answers, traits, settings, seed: train(answers, traits[:, :0], settings, seed),
    gives_probabilities=False,
    settings=SETTINGS,
)
HYBRID = PersonLearner(
    "As bpr, with a vector added to the person's for being low or high on each trait.",
    train,
    gives_probabilities=False,
    settings=SETTINGS | {"trait_regularisation": Setting(60.0, 3.0, 1000.0)},
)
