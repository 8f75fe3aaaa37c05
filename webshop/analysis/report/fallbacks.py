"""Which arms' rankers had too few other households to learn from."""

from typing import NamedTuple

import pandas as pd

from webshop.designs.schema import Design
from webshop.recommenders.people import NEEDS


class Fallback(NamedTuple):
    lists: int  # made without learning
    of: int
    otherwise: str


def fallbacks(rows: pd.DataFrame, design: Design) -> dict[str, Fallback]:
    """For each arm that learns from other households, and has made a list."""
    found = {}
    for arm in (each for each in design.arms if each.ranker in NEEDS):
        if len(sources := rows.loc[rows["arm"] == arm.name, "people_source"].dropna()):
            fell_back = int((sources == "fallback").sum())
            found[arm.name] = Fallback(fell_back, len(sources), NEEDS[arm.ranker].otherwise)
    return found
