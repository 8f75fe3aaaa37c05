"""Telling attentive answers from coin flips, fair or loaded, all yes and all no."""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from rasch.abilities import prior_grid
from rasch.model import Floats
from rasch.posterior import log_normalisers, log_weights, normalise
from rasch.responses import Responses, chunks, on_scale

# Each careless kind says yes with a fixed chance, whatever the question.
CHANCES_OF_YES = np.array([0, 0.2, 0.5, 0.8, 1])
SHARES = (0, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 1)  # that a kind can have in a block
KINDS_A_BLOCK = 3
EM_STEPS = 100


def attentive(
    responses: Any,
    difficulty: Any,
    prior_sd: float = 1.0,
    *,
    prior_mean: float = 0.0,
    block: int = 25,
) -> Floats:
    """The chance that each person answered by the model. Rows are in order of arrival.

    A few answers say little about one person, but scripts come in bursts, so each `block` of
    arrivals has its own mix. How common each mix is comes from all blocks: one block's own best
    fit would find careless people in any honest sample.
    """
    if block < 1 or not (0 <= prior_sd <= 100 and np.isfinite(prior_mean)):
        raise ValueError("block must be at least 1, prior_sd from 0 to 100, prior_mean a number")
    data, known, _ = on_scale(responses, difficulty)
    if not len(data):
        return np.empty(0)
    kinds = _likelihoods(data, known, prior_mean, prior_sd)
    blocks, mixes = np.split(kinds, range(block, len(kinds), block)), _mixes()
    evidence = np.array([np.log(people @ mixes.T).sum(axis=0) for people in blocks])
    chances = [
        people[:, 0] * ((mixes[:, 0] / (people @ mixes.T)) @ posterior)
        for people, posterior in zip(blocks, _mix_posteriors(evidence), strict=True)
    ]
    return np.asarray(np.minimum(np.concatenate(chances), 1))


@cache
def _mixes() -> Floats:
    """What a block can be made of: the attentive share, then each careless kind's."""
    shares = np.array(list(product(SHARES, repeat=len(CHANCES_OF_YES))))
    shares = shares[(shares.sum(axis=1) <= 1) & ((shares > 0).sum(axis=1) <= KINDS_A_BLOCK)]
    return np.column_stack([1 - shares.sum(axis=1), shares])


def _likelihoods(data: Responses, difficulty: Floats, mean: float, sd: float) -> Floats:
    """People x kinds, relative to each person's likeliest kind, and never quite 0."""
    nodes, log_prior = prior_grid(difficulty, int(data.answered.max()), mean, sd)
    log_prior = log_prior - np.logaddexp.reduce(log_prior)
    normalisers = log_normalisers(nodes, difficulty)
    logs = np.empty((1 + len(CHANCES_OF_YES), len(data)))
    for rows in chunks(len(data), len(difficulty)):
        asked = data.asked[rows].astype(float)
        weights = log_weights(asked, data.score[rows], nodes, log_prior, normalisers)
        logs[0, rows] = normalise(weights) - data.yes[rows] @ difficulty
    log_yes, log_no = np.log(np.maximum([CHANCES_OF_YES, 1 - CHANCES_OF_YES], 1e-300))
    logs[1:] = np.outer(log_yes, data.score) + np.outer(log_no, data.answered - data.score)
    normalise(logs)
    return logs.T


def _mix_posteriors(log_evidence: Floats) -> Floats:
    """Blocks x mixes, under the frequencies of the mixes that EM finds (empirical Bayes)."""
    evidence = log_evidence.T.copy()
    normalise(evidence)
    # Half the starting weight on the first, wholly attentive mix: few blocks cannot outvote it.
    start = np.full(len(evidence), 0.5 / len(evidence))
    start[0] += 0.5
    frequency = start
    for _ in range(EM_STEPS):
        blocks = frequency * (evidence @ (1 / (frequency @ evidence)))
        frequency = (blocks + start) / (len(log_evidence) + 1)
    joint = evidence.T * frequency
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
