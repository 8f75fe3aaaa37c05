"""The outcomes that a design's report compares."""

from dataclasses import dataclass

from webshop.designs.questionnaires import LikertScale
from webshop.designs.schema import Design

# The export leaves these empty without a follow-up. Here everyone who was assigned counts.
PER_HOUSEHOLD = {"n_implemented": "done_per_household", "implemented_kwh": "kwh_per_household"}
UNANSWERED = "Households that did not answer the follow-up count as having carried out none."


@dataclass(frozen=True)
class Outcome:
    column: str
    name: str  # in a sentence
    unit: str
    in_units: str  # after a difference; empty for a count, which is compared by ratios
    note: str = ""
    skewed: bool = False

    @property
    def counts(self) -> bool:
        return not self.in_units

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]


# fmt: off
NEW_MEASURES = Outcome("done_per_household", "the number of new measures carried out",
                       "Measures per household assigned", "", UNANSWERED)
DIFFICULTY = Outcome("mean_difficulty", "the difficulty of the chosen measures", "Logits",
                     "logits", "Each household's mean, for those who chose any.")
ABILITY = Outcome("ability", "ability", "Logits", "logits", "Measured before assignment.")
SHOPPING = [
    Outcome("n_chosen", "the number of measures chosen", "Measures", ""),
    DIFFICULTY,
    Outcome("planned_kwh", "the energy saving planned", "kWh a year", "kWh a year", skewed=True),
    Outcome("clicks", "the number of clicks in the shop", "Clicks", "",
            "Known only where JavaScript ran."),
    Outcome("shop_seconds", "the time in the shop", "Seconds", "seconds",
            "Known only where JavaScript ran.", skewed=True),
]
FOLLOWED_UP = [
    NEW_MEASURES,
    Outcome("kwh_per_household", "the energy saving reported done",
            "kWh a year per household assigned", "kWh a year", UNANSWERED, skewed=True),
]
# fmt: on


def has_follow_up(design: Design) -> bool:
    return bool(design.arms) and (design.has_ids or design.follow_up.by_mail)


def primary_column(design: Design) -> str:
    return PER_HOUSEHOLD.get(design.analysis.primary_outcome, design.analysis.primary_outcome)


def outcomes_of(design: Design) -> list[Outcome]:
    """The primary one first. What no arm can have changed is left out, unless it is that one."""
    scores = {scale.name: _score(scale) for scale in design.scales}
    usual = []
    if design.arms:
        repeated, shop = design.for_each_arm, design.steps.index(design.shop)
        steps = design.steps[shop : repeated.stop if repeated else None]
        later = [step for step in design.questionnaires if step in steps]
        usual = [*SHOPPING, *(scores[scale.name] for step in later for scale in step.scales)]
        usual += FOLLOWED_UP * has_follow_up(design)
    every = (ABILITY, *SHOPPING, *scores.values(), *FOLLOWED_UP)
    primary = next(each for each in every if each.column == primary_column(design))
    return list(dict.fromkeys([primary, *usual]))


def _score(scale: LikertScale) -> Outcome:
    name = scale.name.replace("_", " ")
    return Outcome(f"{scale.name}_score", name, f"Mean rating, from 1 to {scale.points}", "points")
