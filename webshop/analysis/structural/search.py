"""Finding the estimates by damped Fisher scoring, and refusing where there are none."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from webshop.analysis.structural.arrays import Array, dependent
from webshop.analysis.structural.starts import Starts
from webshop.designs.notation import ModelError

# The discrepancy F, with r and J such that its gradient is -2 J'r and its expected Hessian 2 J'J.
Discrepancy = Callable[[Array], tuple[float, Array, Array]]
MAX_STEPS = 1000


def search(discrepancy: Discrepancy, starts: Starts, df: int) -> Array:
    names, units = starts.structure.names, starts.units
    free = _unidentified(starts)
    if df < 0 or free:
        count = f"It has {-df} more to estimate than the data give information for. " * (df < 0)
        raise ModelError(
            f"The model is not identified. {count}These parameters cannot be told apart: "
            f"{_some(free)}. Add indicators, or remove or fix a parameter."
        )
    trouble: list[str] = []
    lowest = np.inf
    for start in starts:
        with suppress(np.linalg.LinAlgError):
            theta, information, converged = _descend(discrepancy, start, units)
            loose = dependent(information, names, 1e-9)
            value = discrepancy(theta)[0]
            lowest = min(lowest, value)
            # A solution that fits worse than a failed attempt is only a local one.
            if converged and not loose and value <= lowest + 1e-8:
                return theta
            trouble = trouble or loose
    if trouble:
        raise ModelError(
            "The model did not converge on one solution: it is not identified by these data, "
            f"which cannot tell apart {_some(trouble)}. Some indicators may be barely related."
        )
    raise ModelError("The model did not converge. It may suit these data badly, or need more rows.")


def _some(names: list[str]) -> str:
    return ", ".join(names[:12]) + f" and {len(names) - 12} more" * (len(names) > 12)


def _unidentified(starts: Starts) -> list[str]:
    """The parameters that no data could settle: the Jacobian lacks rank at an arbitrary point."""
    structure, sd = starts.structure, starts.sd
    implied = structure.implied(starts.anywhere(), np.diag(sd[structure.covariates] ** 2))
    rows, columns = np.triu_indices(len(structure.model.observed))
    jacobian = implied.derivatives(rows, columns) / (sd[rows] * sd[columns])[:, None] * starts.units
    jacobian[np.abs(jacobian) < 1e-13] = 0
    return dependent(jacobian.T @ jacobian, structure.names, 1e-13)


def _descend(discrepancy: Discrepancy, theta: Array, units: Array) -> tuple[Array, Array, bool]:
    """Levenberg and Marquardt's method, with Nielsen's rule for the damping."""
    value, residual, jacobian = discrepancy(theta)
    damping = 1e-3
    for _ in range(MAX_STEPS):
        jacobian = jacobian * units
        information, downhill = jacobian.T @ jacobian, jacobian.T @ residual
        ridge = np.diag(np.diag(information) + 1e-9)
        remaining = downhill @ np.linalg.solve(information + 1e-12 * ridge, downhill)
        if remaining < 1e-15:
            return theta, information, True
        while damping < 1e9:
            step = np.linalg.solve(information + damping * ridge, downhill)
            with suppress(np.linalg.LinAlgError):
                trial = discrepancy(theta + step * units)
                gain = (value - trial[0]) / (step @ (2 * downhill - information @ step))
                if gain > 0:
                    break
            damping *= 4
        else:  # what is left to gain may be lost in rounding
            return theta, information, bool(remaining < 1e-10)
        damping = max(damping * max(0.1, 1 - (2 * gain - 1) ** 3), 1e-12)
        theta, (value, residual, jacobian) = theta + step * units, trial
    return theta, information, False
