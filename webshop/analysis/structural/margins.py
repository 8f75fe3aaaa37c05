"""WLSMV's first stage: each response regressed on the covariates, by probit or least squares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.normal import between, density
from webshop.designs.notation import ModelError

FAR = 30.0  # stands for an infinite threshold


@dataclass(frozen=True)
class Continuous:
    name: str
    estimates: Array  # intercept, slopes, residual variance
    design: Array  # rows by 1 and the covariates
    residual: Array  # standardised

    @property
    def variance(self) -> float:
        return float(self.estimates[-1])

    def gradient(self, pull: Array) -> Array:
        """Each row's scores, from minus the derivative of its log-likelihood in its residual."""
        spread = (pull * self.residual - 1) / (2 * self.variance)
        return np.column_stack([self.design * (pull / self.variance**0.5)[:, None], spread])

    def scores(self, rows: slice) -> Array:
        part = Continuous(self.name, self.estimates, self.design[rows], self.residual[rows])
        return part.gradient(part.residual)


@dataclass(frozen=True)
class Ordinal:
    """Rows with the same answer and covariates form a cell, which is worked out once."""

    name: str
    estimates: Array  # thresholds, slopes
    answers: Array  # for each row
    cell: Array  # for each row
    bounds: Array  # lower and upper, by cell: where the latent residual lies
    design: Array  # the derivatives of `bounds` in the estimates
    cell_scores: Array
    residual: Array  # expected, for each row
    variance: float = 1.0

    def scores(self, rows: slice) -> Array:
        return np.asarray(self.cell_scores[self.cell[rows]])


def cells(keys: Array) -> tuple[Array, Array, Array]:
    """Each row's cell, one row of each cell, and each cell's count."""
    cell = pd.factorize(keys)[0]
    counts = np.bincount(cell)
    example = np.empty(len(counts), int)
    example[cell] = np.arange(len(cell))
    return cell, example, counts


def patterns(covariates: Array) -> Array:
    """A number for each row, the same where all covariates are."""
    pattern = np.zeros(len(covariates), int)
    for column in covariates.T:
        pattern = pd.factorize(pattern * len(column) + pd.factorize(column)[0])[0]
    return pattern


def least_squares(name: str, values: Array, covariates: Array) -> Continuous:
    design = np.column_stack([np.ones(len(values)), covariates])
    coefficients = np.linalg.lstsq(design, values)[0]
    residual = values - design @ coefficients
    return Continuous(name, np.r_[coefficients, residual.var()], design, residual / residual.std())


def probit(name: str, values: Array, covariates: Array, pattern: Array) -> Ordinal:
    answers = values.astype(int)
    top = answers.max()
    cell, example, counts = cells(pattern * (top + 1) + answers)
    answer, x = answers[example], covariates[example]
    design = np.array([np.hstack([np.eye(top + 1, top, k)[answer], -x]) for k in (-1, 0)])
    is_open = np.array([answer == 0, answer == top])
    design[is_open] = 0
    offset = is_open * np.array([[-FAR], [FAR]])
    shares = np.bincount(answers).cumsum()[:-1] / len(answers)
    estimates = np.r_[ndtri(shares), np.zeros(x.shape[1])]
    for _ in range(50):  # Newton's method, on a concave log-likelihood
        bounds = design @ estimates + offset
        chance = between(*bounds)
        slope = density(bounds) / chance * [[-1], [1]]
        scores = np.einsum("bc,bcp->cp", slope, design)
        flat = design.reshape(-1, len(estimates))
        hessian = (scores.T * counts) @ scores + (flat.T * (counts * slope * bounds).ravel()) @ flat
        try:
            step = np.linalg.solve(hessian, counts @ scores)
        except np.linalg.LinAlgError:
            break
        if np.abs(flat @ step).max() < 1e-9:
            residual = -slope.sum(axis=0)[cell]
            return Ordinal(name, estimates, answers, cell, bounds, design, scores, residual)
        floor = counts @ np.log(chance) - 1e-6
        for _ in range(30):
            if counts @ np.log(between(*(bounds + design @ step))) >= floor:
                break
            step /= 2
        estimates = estimates + step
    raise ModelError(
        f"The covariates predict some answers to '{name}' perfectly, as when a whole group gives "
        "the lowest or highest answer, so their effect on it cannot be estimated."
    )
