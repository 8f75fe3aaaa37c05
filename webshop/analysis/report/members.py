"""Members of one household share an arm and a list, so a test counts the household once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from webshop.designs.schema import Design

if TYPE_CHECKING:  # every command and the web process import this
    import pandas as pd


def has_members(design: Design) -> bool:
    return "together" in design.kinds


def unit_of(design: Design) -> str:
    """The column that names what was assigned."""
    return "household_id" if has_members(design) else "participant_id"


def ids_of(design: Design) -> list[str]:
    return list(dict.fromkeys(["participant_id", unit_of(design)]))


def first_members(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    """For what cannot take a mean: of each household in these rows, whoever consented first."""
    if not has_members(design):
        return rows
    return rows[
        rows["participant_id"] == rows.groupby("household_id")["participant_id"].transform("min")
    ]


def household_means(
    rows: pd.DataFrame, columns: list[str], design: Design, weight: str = ""
) -> pd.DataFrame:
    """Over the members that have each column. A household's weight is the sum of its members'."""
    if not has_members(design):
        return rows
    values, household = rows[columns].astype(float), rows["household_id"]
    weights = rows[weight] if weight else household.notna().astype(float)
    sums, counts = (
        each.mul(weights, axis=0).groupby(household).sum() for each in (values, values.notna())
    )
    # Rounded, so that equal means tie whatever the order of adding.
    means = (
        (sums / counts).round(9).join(rows[["participant_id", "arm"]].groupby(household).first())
    )
    return means.assign(**{weight: weights.groupby(household).sum()} if weight else {})
