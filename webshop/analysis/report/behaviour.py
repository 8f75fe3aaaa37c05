"""What households did in the parts that only some arms have. Described, and not tested."""

from dataclasses import dataclass

import pandas as pd

from webshop.designs.schema import Design
from webshop.recommenders.attributes import ATTRIBUTES

# Each with its label, and the parts of which an arm needs one.
ACTIONS = {
    "intake_seconds": ("Seconds in the intake", {"intake"}),
    "intake_measures": ("Different measures shown in the intake", {"choices", "ratings"}),
    "intake_details_opened": ("Details opened in the intake", {"choices", "ratings"}),
    "n_offered": ("Measures offered in the shop's batches", {"batches"}),
    "n_sorts": ("Times that the table was sorted", {"table"}),
}
WEIGHTS = {f"weight_{name}": (name.capitalize(), {"weights"}) for name in ATTRIBUTES}


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float
    sd: float
    quartiles: tuple[float, ...]


def described(design: Design) -> dict[str, list[str]]:
    """Columns of the export, each with the arms that have it."""
    arms = {
        column: [arm.name for arm in design.arms if arm.parts & parts]
        for column, (_, parts) in (ACTIONS | WEIGHTS).items()
    }
    return {column: names for column, names in arms.items() if names}


def behaviour(rows: pd.DataFrame, design: Design) -> dict[str, dict[str, Summary]]:
    """By column and arm, wherever two or more households have a value."""
    found: dict[str, dict[str, Summary]] = {}
    for column, arms in described(design).items():
        for arm in arms:
            if len(own := rows.loc[rows["arm"] == arm, column].dropna().astype(float)) > 1:
                quartiles = tuple(own.quantile([0.25, 0.5, 0.75]))
                summary = Summary(len(own), own.mean(), own.std(), quartiles)
                found.setdefault(column, {})[arm] = summary
    return found
