"""One outcome, compared between arms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from webshop.analysis.report.counts import negative_binomial
from webshop.analysis.report.estimates import Estimate, Test, holm
from webshop.analysis.report.means import means_of
from webshop.analysis.report.members import household_means, ids_of
from webshop.analysis.report.no_result import attempt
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
        return digits_for(max(arm.sd for arm in self.arms))


def digits_for(spread: float) -> int:
    """The decimals that suit an outcome with this SD."""
    return sum(spread < limit for limit in (100, 10, 0.2, 0.02))


def complete_rows(
    rows: pd.DataFrame, columns: list[str], design: Design, weight: str = ""
) -> tuple[pd.DataFrame, Any]:
    """With a table of those rows x arms. Within subjects, of those who have them in every arm.

    A household's members become one row.
    """
    names = [arm.name for arm in design.arms] or [EVERYONE]
    needed = [*columns, *filter(None, [weight])]
    rows = rows[[*ids_of(design), "arm", *needed]].dropna(subset=needed)
    rows = household_means(rows, columns, design, weight)
    if design.assignment.within_subjects:
        rows = rows[rows.groupby("participant_id")["arm"].transform("size") == len(names)]
        rows = rows.sort_values("participant_id")
    return rows, rows["arm"].fillna(EVERYONE).to_numpy(object)[:, None] == np.array(names, object)


def compare(
    rows: pd.DataFrame,
    column: str,
    design: Design,
    *,
    counts: bool = False,
    skewed: bool = False,
    weight: str = "",
) -> Comparison:
    names, repeated = [a.name for a in design.arms] or [EVERYONE], design.assignment.within_subjects
    rows, member = complete_rows(rows, [column], design, weight)
    values, people = rows[column].to_numpy(float), rows["participant_id"].to_numpy(int)
    groups = [values[each] for each in member.T]
    weights = [rows[weight].to_numpy(float)[each] for each in member.T] if weight else None
    by_name = dict(zip(names, groups, strict=True))
    means = means_of(by_name, repeated=repeated, counts=counts, skewed=skewed, weights=weights)
    theta = negative_binomial(values, member.astype(float)).theta if counts else None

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


def _spread(values: Any) -> tuple[float, float]:
    return float(values.std(ddof=1)), float(np.median(values))


def _d(estimate: Estimate, arms: list[Arm]) -> Estimate:
    """In SDs pooled within the arms, allowing for that SD's own error."""
    df = sum(arm.n - 1 for arm in arms)
    sd = (sum((arm.n - 1) * arm.sd**2 for arm in arms) / df) ** 0.5
    d = estimate.value / sd
    return Estimate.of(d, ((estimate.se / sd) ** 2 + d**2 / (2 * df)) ** 0.5, df)
