"""What households did and got, where the arms cannot be compared on it. Described, not tested."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from webshop.analysis.report.members import household_means
from webshop.analysis.report.outcomes import has_one_intake
from webshop.analysis.report.sample import first_shops
from webshop.designs.schema import Design
from webshop.recommenders.attributes import ATTRIBUTES

ALL_ARMS = "all arms"  # no arm's name has a space


class Described(NamedTuple):
    label: str
    parts: set[str]  # of which an arm needs one
    digits: int = 1


INTAKE = {
    "intake_seconds": Described("Seconds in the intake", {"intake"}),
    "intake_measures": Described("Different measures shown in the intake", {"choices", "ratings"}),
    "intake_details_opened": Described("Details opened in the intake", {"choices", "ratings"}),
}
ACTIONS = {
    "n_read": Described("Measures opened or ticked while looking around", {"browse"}),
    "mood_valence": Described("Mood: from 1, unpleasant, to 5, pleasant", {"mood"}),
    "mood_arousal": Described("Mood: from 1, calm, to 5, worked up", {"mood"}),
    **INTAKE,
    "list_members": Described("Members whose answers made the list", {"together"}),
    "counted": Described("Their share of the members who got the list", {"together"}, 2),
    "diversity_level": Described("Level of diversity that personality set", {"own-level"}, 2),
    "n_offered": Described("Measures offered in the shop's batches", {"batches"}),
    "n_sorts": Described("Times that the table was sorted", {"table"}),
}
WEIGHTS = {f"weight_{name}": Described(name.capitalize(), {"weights"}) for name in ATTRIBUTES}
ORDERS = {"like_baseline": Described("Rank correlation with the baseline", {"rows"}, 2)}


@dataclass(frozen=True)
class Summary:
    n: int
    mean: float
    sd: float
    quartiles: tuple[float, ...]


def described(design: Design) -> dict[str, list[str]]:
    """Columns of the export, each with the arms that have it."""
    arms = {
        column: [arm.name for arm in design.arms if (arm.parts | design.shared_parts) & own.parts]
        for column, own in (ACTIONS | WEIGHTS | ORDERS).items()
    }
    of_no_arm = INTAKE | WEIGHTS if has_one_intake(design) else {}
    return {c: [ALL_ARMS] if c in of_no_arm else names for c, names in arms.items() if names}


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
