"""Ratings against the time since the household did the measure.

Every household and every measure has an intercept of its own. They are fixed, not random: that has
a closed form, and stays right if those who rate high, or what is rated high, is also more recent.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from rasch.model import Floats
from webshop.analysis.report import thresholds
from webshop.analysis.report.described import TIMES
from webshop.analysis.report.estimates import Estimate
from webshop.analysis.report.no_result import NoResult, attempt

NEVER, STARS = 0, range(1, 6)


@dataclass(frozen=True)
class Regression:
    ratings: int
    households: int
    estimates: dict[str, Estimate]


@dataclass(frozen=True)
class Fading:
    counts: pd.DataFrame  # times x stars, without the times that no one gave
    slope: Regression | NoResult  # "time"
    steps: Regression | NoResult  # each later time against the first
    by_standing: Regression | NoResult  # "high", "low" and "gap"
    means: pd.DataFrame  # times x whether high-rated


def fading(rows: pd.DataFrame, ratings: pd.DataFrame) -> Fading:
    """A household's first rating of each measure."""
    given = ratings[
        (ratings["round"] == 1) & ratings["participant_id"].isin(rows["participant_id"])
    ].dropna(subset=["rating", "since"])
    given = given.drop_duplicates(["participant_id", "measure_id"])
    given = given.astype({"rating": int, "since": int})
    if given.empty:
        raise NoResult("No one has rated a measure yet.")
    counts = pd.crosstab(given["since"], given["rating"]).reindex(columns=STARS, fill_value=0)
    done = given[given["since"] != NEVER].assign(time=lambda each: each["since"] - 1)
    later = {name: done["since"] == since for since, name in TIMES.items() if since > 1}
    ranked = _with_standing(done)
    slopes = {"high": ranked["time"] * ranked["high"], "low": ranked["time"] * ~ranked["high"]}
    return Fading(
        counts.loc[[since for since in (*TIMES, NEVER) if since in counts.index]],
        attempt(_regression, done, {"time": done["time"]}),
        attempt(_regression, done, later),
        attempt(_regression, ranked, slopes, gap=[1, -1]),
        ranked.groupby(["since", "high"])["rating"].mean().unstack(),
    )


def _with_standing(done: pd.DataFrame) -> pd.DataFrame:
    """Whether a measure is high-rated comes from the other half of the households.

    From the ratings themselves, luck would pass for a regression toward the mean. The measure gets
    an intercept in each half, since the halves can disagree on it.
    """
    half = pd.factorize(done["participant_id"], sort=True)[0] % 2
    high = pd.Series(np.nan, done.index)
    for own in (half == 0, half == 1):
        others = done[~own].groupby("measure_id")["rating"].agg(["mean", "size"])
        means = others.loc[others["size"] >= thresholds.RATINGS_FOR_A_STANDING, "mean"].round(9)
        if len(means):
            high[own] = done.loc[own, "measure_id"].map((means > means.median()).astype(float))
    ranked = done.assign(high=high, measure_id=list(zip(done["measure_id"], half, strict=True)))
    return ranked[high.notna()].astype({"high": bool})


def _regression(
    rows: pd.DataFrame, predictors: dict[str, pd.Series], **contrasts: list[int]
) -> Regression:
    """Errors are clustered by household. One with a single rating says nothing."""
    rows = rows[rows.duplicated("participant_id", keep=False)]
    if rows["participant_id"].nunique() < thresholds.RATING_HOUSEHOLDS:
        raise NoResult("Too few households rated two or more measures that they have done.")
    people, measures = _indicators(rows["participant_id"]), _indicators(rows["measure_id"])
    columns = [rows["rating"], *(each[rows.index] for each in predictors.values())]
    left = _without_intercepts(np.column_stack(columns).astype(float), people, measures)
    y, x = left[:, 0], left[:, 1:]
    (n, households), spent = people.shape, measures.shape[1] + len(predictors)
    if n <= households + spent or np.linalg.eigvalsh(x.T @ x)[0] < 1e-6 or y @ y < 1e-6:
        raise NoResult("The ratings or their times vary too little within households and measures.")
    bread = np.linalg.inv(x.T @ x)
    found = bread @ x.T @ y
    pulls = people.T @ (x * (y - x @ found)[:, None]) @ bread
    covariance = pulls.T @ pulls * households / (households - 1) * (n - 1) / (n - spent)
    weights = dict(zip(predictors, np.eye(len(found)), strict=True)) | contrasts
    estimates = {
        name: Estimate.of(float(own @ found), (own @ covariance @ own) ** 0.5, households - 1)
        for name, own in weights.items()
    }
    return Regression(n, households, estimates)


def _indicators(groups: pd.Series) -> Any:
    return csr_array((np.ones(len(groups)), (np.arange(len(groups)), pd.factorize(groups)[0])))


def _without_intercepts(columns: Floats, people: Any, measures: Any) -> Floats:
    """The residuals of a regression on both sets of indicators, which is never written out."""
    averaging = people.multiply(1 / people.sum(axis=0)).T.tocsr()

    def centred(values: Floats) -> Any:
        return values - people @ (averaging @ values)

    crossed = measures.T @ measures - (measures.T @ people) @ (averaging @ measures)
    own = np.linalg.lstsq(crossed.toarray(), measures.T @ centred(columns), rcond=1e-10)[0]
    residuals: Floats = centred(columns - measures @ own)
    return residuals
