"""The difficulty outcomes again, on a scale fitted to nothing but the study's own questions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import rasch
from webshop.analysis.report import thresholds
from webshop.analysis.report.comparisons import Comparison, compare
from webshop.analysis.report.implementation import Implementation, implementation
from webshop.analysis.report.members import ids_of
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import DIFFICULTY
from webshop.analysis.report.sample import Tables, included
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Refit:
    households: int
    measures: int
    covered: float
    correlation: float  # with the difficulties that the study used
    difficulty: Comparison | NoResult
    implementation: Implementation | NoResult


def refit(tables: Tables, rows: pd.DataFrame, design: Design) -> Refit:
    answers, people = tables.answers, included(tables.participants)["participant_id"]
    answers = answers[(answers["round"] == 1) & answers["participant_id"].isin(people)]
    answers = answers[answers["answer"].notna()]
    answers = answers[
        answers.groupby("measure_id")["answer"].transform("size") >= thresholds.ANSWERS_TO_REFIT
    ]
    choices = tables.choices[tables.choices["round"] == 1]
    choices = choices[choices["participant_id"].isin(rows["participant_id"])]
    covered = float(choices["measure_id"].isin(answers["measure_id"]).mean())
    if answers["measure_id"].nunique() < 3 or not covered >= thresholds.CHOICES_REFITTED:
        raise NoResult("Too few of the chosen measures have enough yes/no answers to refit them.")

    wide = answers.pivot(index="participant_id", columns="measure_id", values="answer").astype(
        float
    )
    scale = rasch.calibrate(wide, prior=(0.0, thresholds.REFIT_PRIOR_SD))
    if scale.flags:
        raise NoResult("The yes/no answers give no scale.")
    difficulty = pd.Series(scale.difficulty, wide.columns)
    ability = rasch.ability(wide, scale.difficulty, prior_sd=scale.ability_sd).estimate

    choices = choices.assign(difficulty=choices["measure_id"].map(difficulty).astype(float))
    means = choices.groupby(["participant_id", "turn"])["difficulty"].mean()
    rows = rows[[*ids_of(design), "turn", "arm"]].join(means, on=["participant_id", "turn"])
    rows = rows.rename(columns={"difficulty": DIFFICULTY.column}).assign(
        ability=rows["participant_id"].map(pd.Series(ability, wide.index))
    )
    shown = answers.groupby("measure_id")["difficulty"].mean().astype(float)
    return Refit(
        households=len(wide),
        measures=len(difficulty),
        covered=covered,
        correlation=float(np.corrcoef(difficulty, shown[difficulty.index])[0, 1]),
        difficulty=attempt(compare, rows, DIFFICULTY.column, design),
        implementation=attempt(implementation, rows, choices, design),
    )
