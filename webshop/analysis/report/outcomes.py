"""The outcomes that a design's report compares."""

from dataclasses import dataclass, replace

from webshop.analysis.report.members import has_members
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
    quotes_ranks: bool = False  # where the original study tested on ranks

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
AT_N, SHARES = "Share of the suggestions", "proportions"
VARIETY = Outcome("diversity_rank", "the list's place in variety", "1 = the least varied", "places",
                  "A manipulation check: at the end, households saw their lists side by side and "
                  "ordered them by variety. 1 is the least varied.", quotes_ranks=True)
# Each is compared where every arm has these parts. These are what a design is about, so come first.
JUDGED = {
    Outcome("serendipity", "serendipity", AT_N, SHARES, "Serendipity at N: the share of the "
            "suggestions that a household liked and did not know.", quotes_ranks=True):
        {"surprise"},
    Outcome("relevance", "relevance", AT_N, SHARES, "Relevance at N: the share of the "
            "suggestions that a household liked.", quotes_ranks=True): {"surprise"},
    Outcome("unexpectedness", "unexpectedness", AT_N, SHARES, "Unexpectedness at N: the share "
            "of the suggestions that a household did not know.", quotes_ranks=True): {"surprise"},
    Outcome("felt_valence", "the valence of the suggestions", "From 1, unpleasant, to 5, pleasant",
            "points", "Each household's mean, from 1 for very unpleasant to 5 for very pleasant."):
        {"feeling"},
    Outcome("felt_arousal", "the arousal from the suggestions", "From 1, calm, to 5, worked up",
            "points", "Each household's mean, from 1 for very calm to 5 for very worked up."):
        {"feeling"},
    VARIETY: {"compare-lists"},
}
OF_PARTS = {
    Outcome("intake_seconds", "the time in the intake", "Seconds", "seconds",
            "Of those who finished it.", skewed=True): {"intake"},
    Outcome("mean_rating", "the mean rating given", "Mean, from 1 to 5", "points"): {"ratings"},
    Outcome("rating_change", "the change between two ratings", "Points", "points",
            "Each household's mean absolute difference. Less is more consistent."):
        {"rate-again"},
    Outcome("list_diversity", "the diversity of the list", "1 = as in the whole catalogue",
            "units", "The mean distance between two of its measures in the latent space, where "
            "1 is that in the whole catalogue."): {"short-list", "space"},
    Outcome("list_obscurity", "the obscurity of the list", "From 0, most popular, to 1",
            "units", "Its measures' mean place in the order of popularity, from 0 for the most "
            "popular to 1 for the least."): {"short-list", "space"},
    Outcome("mean_rank", "the rank number of the chosen measures", "1 = the ranker's best",
            "places", "Before any reranking; a higher number is further down. Each household's "
            "mean, for those who chose any.", skewed=True): {"short-list"},
    Outcome("n_challenge", "the number of challenges chosen", "Measures", ""): {"three-lists"},
    Outcome("implemented_difficulty", "the difficulty of the measures carried out", "Logits",
            "logits", "Each household's mean, for those who reported any as done. An arm can "
            "change who that is."):
        {"three-lists"},
}
# fmt: on


def has_follow_up(design: Design) -> bool:
    return bool(design.arms) and (design.has_ids or design.follow_up.by_mail)


def has_one_intake(design: Design) -> bool:
    """Asked once for all of a household's turns, it belongs to no arm."""
    return bool(design.for_each_arm and design.preferences and design.preferences.once)


def primary_column(design: Design) -> str:
    return PER_HOUSEHOLD.get(design.analysis.primary_outcome, design.analysis.primary_outcome)


def outcomes_of(design: Design) -> list[Outcome]:
    """The primary one first. What no arm can have changed is left out, unless it is that one."""
    scores = {scale.name: _score(scale) for scale in design.scales}
    usual = []
    if design.arms:
        repeated = design.for_each_arm
        steps = design.steps[design.assigns_at : repeated.stop if repeated else None]
        later = [step for step in design.questionnaires if step in steps]
        usual = [*_of_parts(JUDGED, design), *SHOPPING]
        usual += [scores[scale.name] for step in later for scale in step.scales]
        usual += _of_parts(OF_PARTS, design) + FOLLOWED_UP * has_follow_up(design)
    every = (ABILITY, *JUDGED, *SHOPPING, *OF_PARTS, *scores.values(), *FOLLOWED_UP)
    primary = next(each for each in every if each.column == primary_column(design))
    outcomes = list(dict.fromkeys([primary, *usual]))
    return [_as_a_mean(each) for each in outcomes] if has_members(design) else outcomes


def _as_a_mean(outcome: Outcome) -> Outcome:
    """The mean of members' counts is no count."""
    unit = outcome.unit.replace("per household", "per member")
    note = outcome.note.replace("Households", "Members").replace("household's", "member's")
    return replace(
        outcome, unit=unit, note=note, in_units=outcome.in_units or unit.split()[0].lower()
    )


def _of_parts(outcomes: dict[Outcome, set[str]], design: Design) -> list[Outcome]:
    shared = design.shared_parts | (design.parts & {"space"})
    if has_one_intake(design):
        shared -= {"intake", "ratings"}
    return [
        outcome
        for outcome, needs in outcomes.items()
        if needs <= shared and (has_follow_up(design) or outcome.column != "implemented_difficulty")
    ]


def _score(scale: LikertScale) -> Outcome:
    name = scale.name.replace("_", " ")
    return Outcome(f"{scale.name}_score", name, f"Mean rating, from 1 to {scale.points}", "points")
