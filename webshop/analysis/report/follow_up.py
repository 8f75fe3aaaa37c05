"""New measures carried out, under each way of treating those who did not answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from webshop.analysis.report import thresholds
from webshop.analysis.report.by_arm import NO_ANSWERS
from webshop.analysis.report.comparisons import Comparison, compare
from webshop.analysis.report.estimates import Estimate
from webshop.analysis.report.logistic import logistic
from webshop.analysis.report.members import ids_of, unit_of
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import NEW_MEASURES
from webshop.analysis.report.terms import Contrast, terms_of
from webshop.designs.schema import Design

DONE = NEW_MEASURES.column


@dataclass(frozen=True)
class Bounds:
    """Manski's: those who did not answer carried out between none and all of what they chose."""

    contrast: Contrast
    least: Estimate
    most: Estimate


@dataclass(frozen=True)
class Weighted:
    comparison: Comparison
    largest_weight: float


@dataclass(frozen=True)
class CarriedOut:
    assigned: Comparison
    respondents: Comparison | NoResult
    weighted: Weighted | NoResult
    at_most: Comparison | NoResult
    bounds: list[Bounds] | NoResult


def carried_out(rows: pd.DataFrame, design: Design) -> CarriedOut:
    if not rows["answered"].any():
        raise NoResult(NO_ANSWERS)
    rows = rows[[*ids_of(design), "turn", "arm", "ability", "answered", DONE]].assign(
        chosen=rows["n_chosen"].astype(float).fillna(0)
    )
    rows = rows.assign(at_most=rows[DONE].where(rows["answered"] == 1, rows["chosen"]))
    return CarriedOut(
        compare(rows, DONE, design),
        attempt(compare, rows[rows["answered"] == 1], DONE, design),
        attempt(_weighted, rows, design),
        attempt(compare, rows, "at_most", design),
        attempt(_bounds, rows, design),
    )


def _weighted(rows: pd.DataFrame, design: Design) -> Weighted:
    """By the inverse of the chance of answering, given the first arm, ability and the plan."""
    people = rows[rows["turn"] == 1].set_index("participant_id")
    chance = pd.Series(1.0, people.index)
    # An arm in which all answered needs no weights, and would have an infinite coefficient.
    rate = people.groupby("arm")["answered"].transform("mean")
    if (rate == 0).any():
        raise NoResult("In one of the arms, no one answered the follow-up.")
    if len(modelled := people[rate < 1]):
        chosen = rows.groupby("participant_id")["chosen"].sum()
        predictors = pd.get_dummies(modelled["arm"], dtype=float).assign(
            **{"(ability)": modelled["ability"].astype(float), "(chosen)": chosen}
        )
        chance.update(logistic(modelled["answered"], predictors).fittedvalues)
    if chance.min() < thresholds.CHANCE_OF_ANSWERING:
        raise NoResult(
            "Some households had almost no chance of answering, so weights are unstable."
        )
    respondents = rows[rows["answered"] == 1]
    weight = 1 / respondents["participant_id"].map(chance)
    # A household counts once, however many of its members took part.
    members = rows.groupby(unit_of(design))["participant_id"].transform("nunique")
    comparison = compare(respondents.assign(weight=weight / members), DONE, design, weight="weight")
    return Weighted(comparison, float(weight.max()))


def _bounds(rows: pd.DataFrame, design: Design) -> list[Bounds]:
    def extreme(contrast: Contrast, sign: int) -> Estimate:
        weights = dict(zip((arm.name for arm in design.arms), contrast.weights, strict=True))
        raised = np.sign(rows["arm"].map(weights).astype(float)) == sign
        filled = rows.assign(filled=rows["at_most"].where(raised, rows[DONE]))
        effects = compare(filled, "filled", design).effects
        return next(d.estimate for e in effects for d in e.differences if d.contrast == contrast)

    contrasts = [contrast for term in terms_of(design) for contrast in term.shown]
    return [Bounds(each, extreme(each, -1), extreme(each, 1)) for each in contrasts]
