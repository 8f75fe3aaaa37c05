"""One outcome, compared between arms.

A regression gives each arm's mean with a robust covariance, and every test is a contrast of those.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import WLS

from webshop.analysis.report import thresholds
from webshop.analysis.report.counts import negative_binomial
from webshop.analysis.report.estimates import Estimate, Test, holm
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.ranks import rank_test
from webshop.analysis.report.terms import Contrast, Term, terms_of
from webshop.designs.schema import Design

EVERYONE = "everyone"  # in a design without arms


@dataclass(frozen=True)
class Arm:
    name: str
    n: int
    mean: Estimate
    sd: float
    median: float


@dataclass(frozen=True)
class Difference:
    contrast: Contrast
    estimate: Estimate  # of counts, a ratio
    d: Estimate | None


@dataclass(frozen=True)
class Effect:
    term: Term
    test: Test
    differences: list[Difference]
    simple: list[Difference]
    by_ranks: Test | None

    @property
    def pairs_p(self) -> list[float]:
        return holm([each.estimate.p for each in self.differences])


@dataclass(frozen=True)
class Comparison:
    arms: list[Arm]
    effects: list[Effect]
    theta: float | None  # for counts

    @property
    def digits(self) -> int:
        """The decimals that suit the outcome's spread."""
        spread = max(arm.sd for arm in self.arms)
        return 2 if spread < 10 else 1 if spread < 100 else 0


@dataclass(frozen=True)
class _Means:
    values: Any
    covariance: Any
    n: Any
    repeated: bool
    # A small arm often lacks a skewed outcome's rare large values, and then seems too precise.
    # So with this covariance too, the larger error counts.
    pooled: Any | None

    def test(self, contrasts: Any) -> Test:
        """Within subjects Hotelling's test; between, Johansen's (1980), which extends Welch's."""
        spread, q = contrasts @ self.covariance @ contrasts.T, len(contrasts)
        if np.linalg.eigvalsh(spread)[0] <= 1e-20 * max(1, np.abs(self.values).max() ** 2):
            raise NoResult("The values vary too little to compare the arms.")
        precision, found = np.linalg.inv(spread), contrasts @ self.values
        wald = float(found @ precision @ found)
        if self.repeated:
            df = float(self.n[0] - q)
            f = wald * df / (q * (self.n[0] - 1))
        else:
            shares = np.diag(self.covariance) * np.diag(contrasts.T @ precision @ contrasts)
            a = float((shares**2 / (self.n - 1)).sum())
            f, df = wald / (q + 2 * a - 6 * a / (q + 2)), q * (q + 2) / (3 * a)
        if self.pooled is not None:
            f = min(
                f, float(found @ np.linalg.solve(contrasts @ self.pooled @ contrasts.T, found)) / q
            )
        return Test("Regression", "F", f, (q, df), float(stats.f.sf(f, q, df)))

    def estimate(self, weights: Any) -> Estimate:
        df = self.test(weights[None]).df[1]
        variance = max(
            weights @ c @ weights for c in (self.covariance, self.pooled) if c is not None
        )
        return Estimate.of(weights @ self.values, np.sqrt(variance), df)


def compare(
    rows: pd.DataFrame,
    column: str,
    design: Design,
    *,
    counts: bool = False,
    skewed: bool = False,
    weight: str = "",
) -> Comparison:
    """Within subjects, it takes those who have the outcome in every arm."""
    names, repeated = [a.name for a in design.arms] or [EVERYONE], design.assignment.within_subjects
    rows = rows.loc[
        rows[column].notna(), ["participant_id", "arm", column, *filter(None, [weight])]
    ]
    if repeated:
        rows = rows[rows.groupby("participant_id")["arm"].transform("size") == len(names)]
    values, people = rows[column].to_numpy(float), rows["participant_id"].to_numpy(int)
    member = rows["arm"].fillna(EVERYONE).to_numpy(object)[:, None] == np.array(names, object)
    groups = [values[each] for each in member.T]
    _refuse_too_little(dict(zip(names, groups, strict=True)), counts, repeated)

    robust: dict[str, Any] = {"cov_type": "HC0"}
    if repeated:
        robust = {"cov_type": "cluster", "cov_kwds": {"groups": people, "use_correction": False}}
    if counts:
        count_fit = negative_binomial(values, member.astype(float), **robust)
        fit, theta = count_fit.regression, count_fit.theta
    else:
        weights = rows[weight].to_numpy(float) if weight else 1.0
        fit, theta = WLS(values, member.astype(float), weights, hasconst=True).fit(**robust), None
    n = member.sum(axis=0)
    unbiased = np.sqrt(n / (n - 1))
    pooled = np.diag(fit.scale / n) if skewed and not repeated else None
    means = _Means(fit.params, fit.cov_params() * np.outer(unbiased, unbiased), n, repeated, pooled)

    def shown(estimate: Estimate) -> Estimate:
        return estimate.as_ratio if counts else estimate

    arms = [
        Arm(name, len(own), shown(Estimate.of(mean, se, len(own) - 1)), *_spread(own))
        for name, own, mean, se in zip(
            names, groups, means.values, np.sqrt(np.diag(means.covariance)), strict=True
        )
    ]

    def difference(contrast: Contrast) -> Difference:
        estimate = means.estimate(np.array(contrast.weights))
        return Difference(contrast, shown(estimate), None if counts else _d(estimate, arms))

    effects = [
        Effect(
            term,
            means.test(np.array([contrast.weights for contrast in term.tested])),
            [difference(contrast) for contrast in term.shown],
            [d for c in term.simple if isinstance(d := attempt(difference, c), Difference)],
            None if weight else rank_test(values, member, people if repeated else None, term),
        )
        for term in terms_of(design)
    ]
    return Comparison(arms, effects, theta)


def _refuse_too_little(groups: dict[str, Any], counts: bool, repeated: bool) -> None:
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


def _spread(values: Any) -> tuple[float, float]:
    return float(values.std(ddof=1)), float(np.median(values))


def _d(estimate: Estimate, arms: list[Arm]) -> Estimate:
    """In SDs pooled within the arms, allowing for that SD's own error."""
    df = sum(arm.n - 1 for arm in arms)
    sd = (sum((arm.n - 1) * arm.sd**2 for arm in arms) / df) ** 0.5
    d = estimate.value / sd
    return Estimate.of(d, ((estimate.se / sd) ** 2 + d**2 / (2 * df)) ** 0.5, df)
