"""The arms' means with their robust covariance. Every test of an outcome is a contrast of these.

They are the coefficients of a regression with a term for each arm, which has this closed form: a
linear one, or for counts a negative binomial one, whatever its theta.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from rasch.model import Floats
from webshop.analysis.report import thresholds
from webshop.analysis.report.estimates import Estimate, Test
from webshop.analysis.report.no_result import NoResult


@dataclass(frozen=True)
class Means:
    values: Floats  # for counts, their logarithms
    covariance: Floats
    n: Floats
    repeated: bool
    # A small arm often lacks a skewed outcome's rare large values, and then seems too precise.
    # So with this covariance too, the larger error counts.
    pooled: Floats | None

    def test(self, contrasts: Floats) -> Test:
        """Within subjects Hotelling's test; between, Johansen's (1980), which extends Welch's."""
        spread, q = contrasts @ self.covariance @ contrasts.T, len(contrasts)
        if np.linalg.eigvalsh(spread)[0] <= 1e-20 * max(1, np.abs(self.values).max() ** 2):
            raise NoResult("The values vary too little to compare the arms.")
        precision, found = np.linalg.inv(spread), contrasts @ self.values
        wald = float(found @ precision @ found)
        if self.repeated:
            if (df := float(self.n[0] - q)) <= 0:
                raise NoResult("The result rests on too few households to test it.")
            f = wald * df / (q * float(self.n[0] - 1))
        else:
            shares = np.diag(self.covariance) * np.diag(contrasts.T @ precision @ contrasts)
            a = float((shares**2 / (self.n - 1)).sum())
            f, df = wald / (q + 2 * a - 6 * a / (q + 2)), q * (q + 2) / (3 * a)
        if self.pooled is not None:
            classical = np.linalg.solve(contrasts @ self.pooled @ contrasts.T, found)
            f = min(f, float(found @ classical) / q)
        return Test("Regression", "F", f, (q, df), float(fdtrc(q, df, f)))

    def estimate(self, weights: Floats) -> Estimate:
        df, each = self.test(weights[None]).df[1], (self.covariance, self.pooled)
        variance = max(float(weights @ c @ weights) for c in each if c is not None)
        return Estimate.of(float(weights @ self.values), variance**0.5, df)


def means_of(
    groups: Mapping[str, Floats],
    *,
    repeated: bool,
    counts: bool,
    skewed: bool,
    weights: Sequence[Floats] | None = None,
) -> Means:
    """Within subjects, every arm has the same households in the same order."""
    _refuse_too_little(groups, counts, repeated)
    values = list(groups.values())
    shares = [w / w.mean() for w in weights] if weights else [np.ones(1)] * len(values)
    n = np.array([len(own) for own in values], float)
    means = np.array([(own * share).mean() for own, share in zip(values, shares, strict=True)])
    pulls = [(own - mean) * share for own, mean, share in zip(values, means, shares, strict=True)]
    spread = np.cov(pulls) if repeated else np.diag([own.var(ddof=1) for own in pulls])
    if counts:
        return Means(np.log(means), spread / n / np.outer(means, means), n, repeated, None)
    pooled = np.diag(np.average(np.diag(spread), weights=n - 1) / n)
    return Means(means, spread / n, n, repeated, pooled if skewed and not repeated else None)


def _refuse_too_little(groups: Mapping[str, Floats], counts: bool, repeated: bool) -> None:
    fewest = thresholds.IN_AN_ARM + repeated * len(groups)
    if not any(map(len, groups.values())):
        raise NoResult("No one has this outcome" + (" in every arm." if repeated else " yet."))
    if empty := [name for name, own in groups.items() if not len(own)]:
        raise NoResult(f"No one in {', '.join(empty)} has this outcome.")
    if small := [name for name, own in groups.items() if len(own) < fewest]:
        raise NoResult(f"Too few people have this outcome in {', '.join(small)}.")
    if np.ptp(np.concatenate(list(groups.values()))) == 0:
        raise NoResult("Everyone has the same value.")
    if counts and (nothing := [name for name, own in groups.items() if not own.any()]):
        raise NoResult(f"Every count in {', '.join(nothing)} is zero, so there is no ratio.")
