"""Who an arm works for: the primary outcome's slope on each moderator, compared between arms."""

import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Gaussian, Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from rasch.model import Floats
from webshop.analysis.report import thresholds
from webshop.analysis.report.by_arm import require_answers
from webshop.analysis.report.comparisons import Difference, Effect, complete_rows, digits_for
from webshop.analysis.report.estimates import Estimate, holm
from webshop.analysis.report.means import Means
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import Outcome, outcomes_of
from webshop.analysis.report.terms import terms_of
from webshop.analysis.report.variables import moderators
from webshop.designs.schema import Design

ROUNDING = 1e-8


@dataclass(frozen=True)
class Line:
    arm: str
    n: int
    slope: Estimate  # for one SD of the moderator; of counts, a ratio
    coefficients: Floats
    counts: bool

    def at(self, sds: Any) -> Any:
        linear = self.coefficients[0] + self.coefficients[1] * sds
        return np.exp(linear) if self.counts else linear


@dataclass(frozen=True)
class Moderation:
    households: int
    mean: float  # of the moderator's score
    sd: float
    span: tuple[float, float]  # of the middle 90% of the scores
    digits: int
    lines: list[Line]
    effects: list[Effect]  # on the slopes
    corrected: dict[str, float] = field(default_factory=dict)  # each term's p


class _Fit(NamedTuple):
    coefficients: Floats
    pulls: Floats  # of each household on the slope (HC2)
    df: float  # Satterthwaite's: the slope's error rests mostly on those with extreme scores


def moderations(rows: pd.DataFrame, design: Design) -> dict[str, Moderation | NoResult]:
    """Each moderator on its own. All of their tests are one family."""
    outcome = outcomes_of(design)[0]
    found = {name: attempt(moderation, rows, outcome, name, design) for name in moderators(design)}
    tests = [(m, e) for m in found.values() if isinstance(m, Moderation) for e in m.effects]
    for (each, effect), p in zip(tests, holm([e.test.p for _, e in tests]), strict=True):
        each.corrected[effect.term.name] = p
    return found


def moderation(rows: pd.DataFrame, outcome: Outcome, scale: str, design: Design) -> Moderation:
    """The slopes take the place of the means in the tests of the arms."""
    if (column := f"{scale}_score") == outcome.column:
        raise NoResult("It is the primary outcome itself.")
    require_answers(rows, outcome)
    repeated, names = design.assignment.within_subjects, [arm.name for arm in design.arms]
    rows, member = complete_rows(rows, [outcome.column, column], design)
    n = member.sum(axis=0)
    if n.min() < thresholds.FOR_A_SLOPE + repeated * len(names):
        raise NoResult(f"Too few people in {names[n.argmin()]} have both it and the outcome.")
    scores = rows.drop_duplicates("participant_id")[column].astype(float)
    if scores.nunique() == 1:
        raise NoResult("Everyone has the same score.")
    sds = (rows[column].to_numpy(float) - scores.mean()) / scores.std()
    values = rows[outcome.column].to_numpy(float)
    fits = [
        _line(values[own], sds[own], name, outcome.counts)
        for name, own in zip(names, member.T, strict=True)
    ]
    pulls, df = [fit.pulls for fit in fits], np.array([fit.df for fit in fits])
    covariance = np.inner(pulls, pulls) if repeated else np.diag([own @ own for own in pulls])
    sizes = 1 + (np.full(len(df), df.min()) if repeated else df)  # of means that are as uncertain
    slopes = Means(np.array([f.coefficients[1] for f in fits]), covariance, sizes, repeated, None)

    def estimate(weights: Any) -> Estimate:
        found = slopes.estimate(np.array(weights))
        return found.as_ratio if outcome.counts else found

    lines = [
        Line(name, int(size), estimate(only), fit.coefficients, outcome.counts)
        for name, size, only, fit in zip(names, n, np.eye(len(names)), fits, strict=True)
    ]
    effects = [
        Effect(
            term,
            slopes.test(np.array([contrast.weights for contrast in term.tested])),
            [Difference(contrast, estimate(contrast.weights), None) for contrast in term.shown],
            simple=[],
            by_ranks=None,
        )
        for term in terms_of(design)
    ]
    low, high = scores.quantile([0.05, 0.95])
    digits = 2 if outcome.counts else digits_for(values.std())
    return Moderation(len(scores), scores.mean(), scores.std(), (low, high), digits, lines, effects)


def _line(values: Floats, sds: Floats, arm: str, counts: bool) -> _Fit:
    too_little = NoResult(f"The values in {arm} vary too little to give a slope.")
    seen = sds[values > 0] if counts else sds
    # With fewer scores, one household or the zeros alone could settle the slope.
    if len(seen) < thresholds.IN_AN_ARM or len(np.unique(seen)) < 3 or not np.ptp(values):
        raise too_little
    predictors = np.column_stack([np.ones(len(sds)), sds])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ModelWarning)
        fit = GLM(values, predictors, Poisson() if counts else Gaussian()).fit(tol=1e-10)
    weights = fit.mu if counts else np.ones(len(sds))
    reach = predictors @ np.linalg.inv((predictors.T * weights) @ predictors)
    leverage = weights * (reach * predictors).sum(axis=1)
    if not fit.converged or leverage.max() > 1 - ROUNDING:
        raise too_little
    pulls = reach[:, 1] * (values - fit.mu) / np.sqrt(1 - leverage)
    shares = weights * reach[:, 1] ** 2
    return _Fit(np.asarray(fit.params), pulls, shares.sum() ** 2 / (shares @ shares))
