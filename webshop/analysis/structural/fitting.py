"""Fitting a model to a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import ThreadpoolController

from webshop.analysis.structural.arrays import dependent
from webshop.analysis.structural.data import complete_rows
from webshop.analysis.structural.estimates import estimates
from webshop.analysis.structural.ml import ml
from webshop.analysis.structural.parameters import Parameters, parameters
from webshop.analysis.structural.structure import Implied, Structure
from webshop.analysis.structural.wlsmv import wlsmv
from webshop.designs.notation import ModelError, parse_model

THREADS = ThreadpoolController()


@dataclass(frozen=True)
class Fit:
    estimates: pd.DataFrame
    fit: dict[str, float]
    n: int
    estimator: str
    latent: tuple[str, ...]
    r2: dict[str, float]
    warnings: list[str]


def sem(model: str, table: pd.DataFrame, ordered: Sequence[str] = ()) -> Fit:
    """As `lavaan::sem`: by WLSMV if the model explains an ordered variable, otherwise by ML."""
    stated = parse_model(model)
    ordered = [ordered] if isinstance(ordered, str) else list(ordered)
    full = parameters(stated, ordered)
    structure = Structure(full)
    # The matrices are too small for threads. Trial steps may overflow, and are then rejected.
    with THREADS.limit(limits=1, user_api="blas"), np.errstate(all="ignore"):
        data = complete_rows(table, full)
        try:
            solution = (wlsmv if full.ordinal else ml)(structure, data)
        except np.linalg.LinAlgError:
            raise ModelError(
                "The model cannot be computed: its fixed values or loops have no solution."
            ) from None
        means = data[:, structure.covariates].mean(axis=0)
        rows = estimates(structure, solution, stated.definitions, means)
        implied = structure.implied(solution.theta, solution.given)
        explained = 1 - np.diag(implied.residual) / np.diag(implied.covariance)
    outcomes = sorted(set(structure.to[structure.is_path]))
    r2 = {full.variables[i]: float(explained[i]) if explained[i] <= 1 else np.nan for i in outcomes}
    estimator = "WLSMV" if full.ordinal else "ML"
    warnings = _improper(full, implied) + solution.warnings
    for name in rows.lhs[~np.isfinite(rows.est)]:
        warnings.append(f"'{name}' has no value: its formula cannot be computed at the estimates.")
    return Fit(rows, solution.fit, len(data), estimator, full.latent, r2, warnings)


def _improper(model: Parameters, implied: Implied) -> list[str]:
    variances = dict(zip(model.variables, np.diag(implied.residual), strict=True))
    negative = [name for name, variance in variances.items() if variance < 0]
    sentences = [
        f"The estimated variance of '{name}' is negative, so the solution is improper."
        for name in negative
    ]
    p, first = len(model.responses), len(model.observed)
    for what, names, matrix in (
        ("latent variables", model.latent, implied.covariance[first:, first:]),
        ("residuals of", model.responses, implied.residual[:p, :p]),
    ):
        if not set(names) & set(negative) and (involved := dependent(matrix, names, -1e-8)):
            sentences.append(
                f"The covariance matrix of the {what} {', '.join(involved)} is not positive "
                "definite: no real variables can correlate so, and the solution is improper."
            )
    return sentences
