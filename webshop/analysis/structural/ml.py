"""Maximum likelihood for continuous variables, with expected information."""

import numpy as np

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.indices import indices
from webshop.analysis.structural.search import search
from webshop.analysis.structural.solution import Solution
from webshop.analysis.structural.starts import Starts
from webshop.analysis.structural.structure import Structure


def ml(structure: Structure, data: Array) -> Solution:
    (n, size), p = data.shape, len(structure.model.responses)
    sample = np.atleast_2d(np.cov(data.T, bias=True))
    given, root = sample[p:, p:], np.linalg.cholesky(sample)
    rows, columns = np.triu_indices(size)
    weight = np.where(rows == columns, 1, np.sqrt(2)) / np.sqrt(2)

    def discrepancy(theta: Array) -> tuple[float, Array, Array]:
        implied = structure.implied(theta, given)
        whiten = np.linalg.inv(np.linalg.cholesky(implied.covariance[:size, :size]))
        ratio, u, v = whiten @ root, whiten @ implied.u[:size], whiten @ implied.v[:size]
        value = (ratio**2).sum() - size - 2 * np.log(np.diag(ratio)).sum()
        residual = (ratio @ ratio.T - np.eye(size))[rows, columns]
        jacobian = (u[rows] * v[columns] + v[rows] * u[columns]) @ implied.chain
        return float(value), weight * residual, weight[:, None] * jacobian

    moments, npar = int((rows < p).sum()), len(structure.names)
    theta = search(discrepancy, Starts(structure, sample), moments - npar)
    value, _, jacobian = discrepancy(theta)

    sd = np.sqrt(np.diag(sample))
    conditional = np.linalg.slogdet(sample)[1] - np.linalg.slogdet(given)[1]
    baseline = float(n * (2 * np.log(sd[:p]).sum() - conditional))
    residual = (sample - structure.implied(theta, given).covariance[:size, :size]) / np.outer(
        sd, sd
    )
    logl = float(-n / 2 * (value + conditional + p * (1 + np.log(2 * np.pi))))
    fit = {
        "npar": npar,
        **indices(n * value, moments - npar, baseline, moments - p, n),
        "srmr": float(np.sqrt(np.mean(residual[rows, columns] ** 2))),
        "logl": logl,
        "aic": 2 * npar - 2 * logl,
        "bic": float(np.log(n)) * npar - 2 * logl,
    }
    return Solution(theta, np.linalg.inv(jacobian.T @ jacobian) / n, given, fit)
