"""What households did and got, where the arms cannot be compared on it. Described, not tested."""

from dataclasses import dataclass

import pandas as pd

from webshop.analysis.report.described import ALL_ARMS, described
from webshop.analysis.report.members import household_means
from webshop.analysis.report.sample import first_shops
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float
    sd: float
    quartiles: tuple[float, ...]


def behaviour(rows: pd.DataFrame, design: Design) -> dict[str, dict[str, Summary]]:
    """By column and arm, wherever two or more households have a value."""
    found: dict[str, dict[str, Summary]] = {}
    columns = described(design)
    rows = household_means(rows, list(columns), design)
    for column, arms in columns.items():
        for arm in arms:
            in_arm = first_shops(rows) if arm == ALL_ARMS else rows[rows["arm"] == arm]
            if len(own := in_arm[column].dropna().astype(float)) > 1:
                quartiles = tuple(own.quantile([0.25, 0.5, 0.75]))
                summary = Summary(len(own), own.mean(), own.std(), quartiles)
                found.setdefault(column, {})[arm] = summary
    return found
