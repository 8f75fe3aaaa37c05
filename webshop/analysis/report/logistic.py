"""Logistic regression that gives a result only where there is one."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from webshop.analysis.report.no_result import NoResult

CERTAIN = 1e-8


def logistic(yes: pd.Series, predictors: pd.DataFrame, **covariance: Any) -> Any:
    if np.linalg.matrix_rank(predictors) < predictors.shape[1]:
        raise NoResult("A predictor is the same for everyone, or follows from the others.")
    with warnings.catch_warnings():
        for kind in (ModelWarning, RuntimeWarning):
            warnings.simplefilter("ignore", kind)
        fit = GLM(yes, predictors, Binomial()).fit(tol=1e-10, **covariance)
    if not fit.converged or np.minimum(fit.mu, 1 - fit.mu).min() < CERTAIN:
        raise NoResult("The logistic regression did not converge: a predictor settles the answer.")
    return fit
