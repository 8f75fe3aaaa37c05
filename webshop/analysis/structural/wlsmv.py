"""Diagonally weighted least squares, with sandwich errors and a scaled and shifted test.

Thresholds and intercepts cannot be constrained, so they fit exactly and stay out of the search.
"""

import numpy as np
from scipy.linalg import block_diag

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.indices import indices
from webshop.analysis.structural.sample import Sample, sample_statistics
from webshop.analysis.structural.search import search
from webshop.analysis.structural.solution import Solution
from webshop.analysis.structural.starts import Starts
from webshop.analysis.structural.structure import Structure


def wlsmv(structure: Structure, data: Array) -> Solution:
    sample = sample_statistics(data, structure.model)
    moments, (p, k), n = sample.moments, sample.slopes.shape, sample.n - 1
    size, free = len(moments), len(structure.names)
    weight = np.diag(sample.gamma)[:size] ** -0.5
    inputs = np.eye(len(structure.model.variables))[:, structure.covariates]

    def discrepancy(theta: Array) -> tuple[float, Array, Array]:
        implied = structure.implied(theta)
        fitted = np.r_[implied.total[:p, p : p + k].ravel(), implied.covariance[sample.pairs]]
        slopes = structure.effects(implied, inputs)[:p].reshape(p * k, free)
        jacobian = np.vstack([slopes, implied.derivatives(*sample.pairs)])
        residual = weight * (moments - fitted)
        return float(residual @ residual), residual, weight[:, None] * jacobian

    given = np.atleast_2d(np.cov(data.T))[p:, p:]
    shared = sample.slopes @ given
    joint = np.block([[sample.covariance + shared @ sample.slopes.T, shared], [shared.T, given]])
    df = size - free
    theta = search(discrepancy, Starts(structure, joint), df)
    value, residual, jacobian = discrepancy(theta)
    projection = np.linalg.solve(jacobian.T @ jacobian, jacobian.T)
    influence = block_diag(projection * weight, np.eye(len(sample.locations)))

    gamma = sample.gamma[:size, :size] * np.outer(weight, weight)
    scaled, factor = _scaled(n * value, df, gamma - jacobian @ (projection @ gamma))
    # The baseline frees all but the correlations, which come last.
    baseline_df = p * (p - 1) // 2
    last = slice(size - baseline_df, size)
    baseline = float(n * ((weight * moments)[last] ** 2).sum())
    baseline_scaled, _ = _scaled(baseline, baseline_df, gamma[last, last])
    fit = {
        "npar": free + len(sample.locations),
        **indices(n * value, df, baseline, baseline_df, n),
        **indices(scaled, df, baseline_scaled, baseline_df, n, ".scaled"),
        "chisq.scaling.factor": factor,
        "srmr": _srmr(sample, residual / weight),
    }
    if df and structure.model.ordinal == structure.model.observed:
        unfitted = (np.eye(size) - jacobian @ projection) / weight[:, None]
        fitted = structure.implied(theta).covariance[:p, :p]
        fit |= _robust(sample, fitted, unfitted @ gamma @ unfitted.T, df)
    fit["pvalue"] = np.nan  # the plain statistic has no chi-square distribution
    vcov = influence @ sample.gamma @ influence.T / n
    warnings = [
        f"The correlation of {pair} is at or near 1 or -1, as when some combination of answers "
        "never occurs, so the estimates may be unreliable."
        for pair in sample.extreme[:3]
    ]
    return Solution(theta, vcov, given, fit, sample.locations, sample.owners, warnings)


def _scaled(chisq: float, df: int, u_gamma: Array) -> tuple[float, float]:
    """The statistic with a chi-square's mean and variance (Asparouhov and Muthén 2010)."""
    if not df:
        return 0.0, np.nan
    factor = float(np.sqrt((u_gamma * u_gamma.T).sum() / df))
    return float((chisq - np.trace(u_gamma)) / factor + df), factor


def _robust(sample: Sample, fitted: Array, residual_gamma: Array, df: int) -> dict[str, float]:
    """The indices that ML would give if the items were continuous (Savalei 2021)."""
    observed, (i, j), n, size = sample.covariance, sample.pairs, sample.n, len(residual_gamma)
    if min(np.linalg.eigvalsh(observed)[0], np.linalg.eigvalsh(fitted)[0]) <= 0:
        return {}
    inverse = np.linalg.inv(fitted)
    weight = inverse[i][:, i] * inverse[j][:, j] + inverse[i][:, j] * inverse[j][:, i]
    factor = (weight * residual_gamma).sum() / df
    ratio = inverse @ observed
    chisq = n * (np.trace(ratio) - np.linalg.slogdet(ratio)[1] - len(ratio))
    baseline = -n * np.linalg.slogdet(observed)[1] - np.trace(sample.gamma[:size, :size])
    every = indices(chisq / factor, df, baseline / factor + size, size, n / factor, ".robust")
    return {name: float(x) for name, x in every.items() if name.startswith(("cfi", "tli", "rmsea"))}


def _srmr(sample: Sample, residual: Array) -> float:
    sd, (rows, columns) = np.sqrt(np.diag(sample.covariance)), sample.pairs
    standard = (residual[sample.slopes.size :] / (sd[rows] * sd[columns]))[rows != columns]
    return float(np.sqrt(standard @ standard / (len(sd) * (len(sd) + 1) / 2)))
