"""What a design's report describes besides its outcomes. An export's R script does the same."""

from typing import NamedTuple

from webshop.analysis.report.outcomes import has_one_intake
from webshop.designs.schema import Design
from webshop.recommenders.attributes import ATTRIBUTES

TIMES = {1: "This week", 2: "This month", 3: "This year", 4: "Longer ago"}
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


def described(design: Design) -> dict[str, list[str]]:
    """Columns of the export, each with the arms that have it."""
    arms = {
        column: [arm.name for arm in design.arms if (arm.parts | design.shared_parts) & own.parts]
        for column, own in (ACTIONS | WEIGHTS | ORDERS).items()
    }
    of_no_arm = INTAKE | WEIGHTS if has_one_intake(design) else {}
    return {c: [ALL_ARMS] if c in of_no_arm else names for c, names in arms.items() if names}


def asks_since(design: Design) -> bool:
    return bool(design.preferences and design.preferences.ask_since) and "ratings" in design.parts
