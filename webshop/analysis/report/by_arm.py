"""All of a design's outcomes by arm, corrected for multiple tests."""

from dataclasses import dataclass, field

import pandas as pd

from webshop.analysis.report.comparisons import Comparison, compare
from webshop.analysis.report.estimates import holm
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import PER_HOUSEHOLD, Outcome, outcomes_of
from webshop.designs.schema import Design

ALPHA = 0.05
NO_ANSWERS = "No one has answered the follow-up yet."


@dataclass(frozen=True)
class Finding:
    outcome: Outcome
    primary: bool
    comparison: Comparison | NoResult
    corrected: dict[str, float] = field(default_factory=dict)  # each term's p


def compare_outcomes(rows: pd.DataFrame, design: Design) -> list[Finding]:
    """The primary outcome's tests are one family, and all the others' are another."""
    findings = [
        Finding(outcome, not place, attempt(compare_outcome, rows, outcome, design))
        for place, outcome in enumerate(outcomes_of(design))
    ]
    for family in (findings[:1], findings[1:]):
        tests = [
            (finding, effect)
            for finding in family
            if isinstance(finding.comparison, Comparison)
            for effect in finding.comparison.effects
        ]
        corrected = holm([effect.test.p for _, effect in tests])
        for (finding, effect), p in zip(tests, corrected, strict=True):
            finding.corrected[effect.term.name] = p
    return findings


def require_answers(rows: pd.DataFrame, outcome: Outcome) -> None:
    if outcome.column in PER_HOUSEHOLD.values() and not rows["answered"].any():
        raise NoResult(NO_ANSWERS)


def compare_outcome(rows: pd.DataFrame, outcome: Outcome, design: Design) -> Comparison:
    require_answers(rows, outcome)
    return compare(rows, outcome.column, design, counts=outcome.counts, skewed=outcome.skewed)
