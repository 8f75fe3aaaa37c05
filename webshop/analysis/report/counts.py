"""Negative binomial regression, as MASS::glm.nb fits it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.stats import nbinom
from statsmodels.genmod.families import NegativeBinomial
from statsmodels.genmod.generalized_linear_model import GLM

from webshop.analysis.report.no_result import NoResult

LOG_THETA = (-7, 14)  # at the top it is Poisson, as it must be for counts that vary less
ROUNDS = 50


@dataclass(frozen=True)
class CountFit:
    regression: Any  # statsmodels' results
    theta: float


def negative_binomial(counts: Any, predictors: Any) -> CountFit:
    """Coefficients and theta in turn. statsmodels' joint fit fails where theta is infinite."""
    log_theta, start = 0.0, None
    for _ in range(ROUNDS):
        family = NegativeBinomial(alpha=np.exp(-log_theta))
        fit = GLM(counts, predictors, family).fit(start, tol=1e-10)
        if not fit.converged:
            break
        if start is not None and np.allclose(fit.params, start, rtol=0, atol=1e-7):
            return CountFit(fit, float(np.exp(log_theta)))
        start, log_theta = np.asarray(fit.params), _log_theta(np.asarray(counts), fit.mu)
    raise NoResult("The negative binomial regression did not converge.")


def _log_theta(counts: Any, means: Any) -> float:
    (values, at), times = _distinct(counts, means)

    def cost(log_theta: float) -> float:
        theta = np.exp(log_theta)
        return -float(times @ nbinom.logpmf(values, theta, theta / (theta + at)))

    return float(minimize_scalar(cost, bounds=LOG_THETA, options={"xatol": 1e-7}).x)


def _distinct(counts: Any, means: Any) -> tuple[tuple[Any, Any], Any]:
    pairs, times = np.unique(counts + 1j * means, return_counts=True)
    return (pairs.real, pairs.imag), times
