"""Whether a chosen measure was carried out, against its difficulty and the household's ability."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from webshop.analysis.report import thresholds
from webshop.analysis.report.by_arm import NO_ANSWERS
from webshop.analysis.report.estimates import Estimate
from webshop.analysis.report.logistic import logistic
from webshop.analysis.report.members import ids_of, unit_of
from webshop.analysis.report.no_result import NoResult
from webshop.analysis.report.sample import first_shops
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Implementation:
    measures: pd.DataFrame
    households: int
    difficulty: Estimate  # odds ratios for one logit
    ability: Estimate
    coefficients: Any

    def chance(self, difficulty: Any, ability: float) -> Any:
        intercept, by_difficulty, by_ability = self.coefficients
        return expit(intercept + by_difficulty * difficulty + by_ability * ability)


def implementation(rows: pd.DataFrame, choices: pd.DataFrame, design: Design) -> Implementation:
    """Errors are clustered by household. What was done before the visit is left out."""
    asked = choices["implemented"].notna() & (choices["status"] != "before")
    ids, unit = ids_of(design), unit_of(design)
    measures = (
        choices[asked & (choices["round"] == 1)]
        .drop_duplicates(["participant_id", "measure_id"])
        .merge(first_shops(rows)[[*ids, "ability"]], on="participant_id")
    )[[*ids, "implemented", "difficulty", "ability"]]
    measures = measures.dropna().astype(float)
    if measures.empty:
        raise NoResult(NO_ANSWERS)
    done, households = measures["implemented"], measures[unit].nunique()
    if households < thresholds.REPORTING_HOUSEHOLDS:
        raise NoResult("Too few households have reported on a chosen measure.")
    if min(done.sum(), (1 - done).sum()) < thresholds.DONE_AND_NOT_DONE:
        raise NoResult("Too few measures were carried out, or too few were not.")
    clusters = {"groups": measures[unit].to_numpy(int)}
    predictors = measures.assign(intercept=1.0)[["intercept", "difficulty", "ability"]]
    fit = logistic(done, predictors, cov_type="cluster", cov_kwds=clusters)
    difficulty, ability = (
        Estimate.of(fit.params[name], fit.bse[name], households - 1).as_ratio
        for name in ("difficulty", "ability")
    )
    return Implementation(measures, households, difficulty, ability, np.asarray(fit.params))
