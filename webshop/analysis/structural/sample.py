"""The statistics that WLSMV fits, and their sampling covariance (Muthén 1984)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from webshop.analysis.structural.arrays import Array, dependent
from webshop.analysis.structural.margins import Continuous, Ordinal, least_squares, patterns, probit
from webshop.analysis.structural.pairs import correlate
from webshop.analysis.structural.parameters import Parameters
from webshop.designs.notation import ModelError

ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Sample:
    n: int
    slopes: Array  # responses by covariates
    covariance: Array  # of the responses, given the covariates
    pairs: tuple[Array, Array]  # which of its elements are statistics
    locations: Array  # each response's thresholds, or its intercept
    owners: Array  # the response that each location belongs to
    gamma: Array  # n times the sampling covariance of `moments`, then `locations`
    extreme: list[str]  # pairs that correlate at or near 1 or -1

    @property
    def moments(self) -> Array:
        return np.concatenate([self.slopes.ravel(), self.covariance[self.pairs]])


def sample_statistics(data: Array, model: Parameters) -> Sample:
    n, p, k = len(data), len(model.responses), len(model.covariates)
    # Standardised covariates keep the equations well conditioned; `convert` undoes it.
    centre, spread = data[:, p:].mean(axis=0), data[:, p:].std(axis=0)
    x = (data[:, p:] - centre) / spread
    pattern = patterns(x)
    margins = [
        probit(name, y, x, pattern) if name in model.ordinal else least_squares(name, y, x)
        for name, y in zip(model.responses, data.T, strict=False)
    ]
    estimates, blocks, covariance, extreme = _two_stages(margins, n)

    convert = np.eye(len(estimates))
    slopes, variances, locations, owners = [], {}, [], []
    for i, (margin, block) in enumerate(zip(margins, blocks, strict=True)):
        continuous = isinstance(margin, Continuous)
        places, own, variance = np.split(block, len(block) - continuous - np.array([k, 0]))
        convert[own, own] = 1 / spread
        convert[np.ix_(places, own)] = (-1 if continuous else 1) * centre / spread
        slopes += list(own)
        locations += list(places)
        owners += [i] * len(places)
        if continuous:
            variances[i] = variance[0]
    values = convert @ estimates

    matrix = np.diag([margin.variance for margin in margins])
    pairs = [(i, i) for i in variances] + list(combinations(range(p), 2))
    first = blocks[-1][-1] + 1
    for row, (i, j) in enumerate(combinations(range(p), 2), first):
        convert[row, row] = np.sqrt(matrix[i, i] * matrix[j, j])
        matrix[i, j] = matrix[j, i] = estimates[row] * convert[row, row]
        for each in {i, j} & variances.keys():
            convert[row, variances[each]] = matrix[i, j] / (2 * matrix[each, each])
    convert = convert[[*slopes, *variances.values(), *range(first, len(estimates)), *locations]]
    left, right = np.array(pairs, int).reshape(-1, 2).T
    gamma = n * convert @ covariance @ convert.T
    return Sample(
        n, values[slopes].reshape(p, k), matrix, (left, right), values[locations],
        np.array(owners), gamma, extreme,
    )  # fmt: skip


def _two_stages(
    margins: list[Continuous | Ordinal], n: int
) -> tuple[Array, list[Array], Array, list[str]]:
    """The margins' estimates and then the correlations, each margin's places among them, their
    sandwich covariance, and the pairs whose correlation is extreme."""
    ends = np.cumsum([len(margin.estimates) for margin in margins])
    blocks = np.split(np.arange(ends[-1]), ends[:-1])
    places = list(combinations(range(len(margins)), 2))
    pairs = [correlate(margins[i], margins[j]) for i, j in places]
    size = ends[-1] + len(pairs)
    meat = np.zeros((size, size))
    for start in range(0, n, ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        scores = np.vstack(
            [margin.scores(rows).T for margin in margins] + [pair.scores[rows] for pair in pairs]
        )
        meat += scores @ scores.T

    bread = np.zeros((size, size))  # the inverse of a block-triangular information matrix
    for margin, block in zip(margins, blocks, strict=True):
        own = np.ix_(block, block)
        if dependent(meat[own], [margin.name] * len(block)):
            advice = " If it has two values, declare it ordered." * isinstance(margin, Continuous)
            raise ModelError(f"'{margin.name}' varies too little for standard errors.{advice}")
        bread[own] = np.linalg.inv(meat[own])
    extreme = []
    for row, (pair, (i, j)) in enumerate(zip(pairs, places, strict=True), ends[-1]):
        both = f"'{margins[i].name}' and '{margins[j].name}'"
        if not meat[row, row] > 0:
            raise ModelError(f"The correlation of {both} cannot be estimated. Leave one out.")
        if meat[row, row] < 1e-6 or abs(pair.rho) > 0.99:
            extreme.append(both)
        bread[row] = -pair.cross[0] @ bread[blocks[i]] - pair.cross[1] @ bread[blocks[j]]
        bread[row, row] = 1
        bread[row] /= meat[row, row]
    estimates = np.concatenate([*(each.estimates for each in margins), [p.rho for p in pairs]])
    return estimates, blocks, bread @ meat @ bread.T, extreme
