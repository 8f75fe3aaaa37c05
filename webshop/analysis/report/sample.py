"""A study's exported tables, and the rows of them that are analysed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields

import pandas as pd

from webshop.analysis.report.outcomes import PER_HOUSEHOLD
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Tables:
    """As in the export, with NaN or None for an empty cell."""

    participants: pd.DataFrame
    trials: pd.DataFrame
    answers: pd.DataFrame
    choices: pd.DataFrame
    ratings: pd.DataFrame

    @classmethod
    def of(cls, exported: Collection[str], frame: Callable[[str], pd.DataFrame]) -> "Tables":
        """A table that the design does not have is left empty."""
        names, empty = (each.name for each in fields(cls)), pd.DataFrame(columns=["participant_id"])
        return cls(*(frame(name) if name in exported else empty for name in names))


def assigned(tables: Tables, design: Design) -> pd.DataFrame:
    """A row for each arm that a household reached in its first round.

    Without arms, a row for each household that answered the questions.
    """
    if design.assignment.within_subjects:
        rows = tables.trials[tables.trials["round"] == 1]
    else:
        rows = tables.participants.assign(turn=1)
    rows = rows[rows["arm" if design.arms else "ability"].notna()]
    answered = rows["follow_up_answered_at"].notna()
    per_household = {new: rows[old].astype(float).fillna(0) for old, new in PER_HOUSEHOLD.items()}
    return rows.assign(answered=answered.astype(float), **per_household)


def included(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["excluded"] == 0]


def first_shops(rows: pd.DataFrame) -> pd.DataFrame:
    """One row for each household."""
    return rows[rows["turn"] == 1]
