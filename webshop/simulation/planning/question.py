"""What is to be detected: which of the report's tests, under which assumptions."""

from msgspec import Struct

from webshop.analysis.report.outcomes import PER_HOUSEHOLD, outcomes_of
from webshop.analysis.report.terms import terms_of
from webshop.analysis.report.variables import asked_before_assignment
from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.effects import Effect, behaviours, groups, members, outcomes

SHOWS_IN = {
    "chosen": "n_chosen",
    "difficulty": "mean_difficulty",
    "implemented": "n_implemented",
    "noise": "rating_change",
}
NOTHING_TO_COMPARE = "This design has no arms to compare, so there is no effect to plan for."


class Question(Struct, frozen=True):
    assumptions: Assumptions
    outcome: str  # a column of the export
    term: str


def testable(design: Design) -> dict[str, str]:
    """The report's outcomes, under the export's names."""
    exported = {new: old for old, new in PER_HOUSEHOLD.items()}
    return {exported.get(each.column, each.column): each.title for each in outcomes_of(design)}


def example_effect(design: Design) -> Effect:
    """For a form to start from: on the primary outcome, or else on the first scale."""
    shows = {_shows_in(name, design): name for name in outcomes(design)}
    for scale in asked_before_assignment(design):
        del shows[f"{scale}_score"]
    last = design.arms[-1]
    # Few answer the follow-up, so what is carried out makes a poor first try.
    del shows["n_implemented"]
    scores = (name for column, name in shows.items() if column.endswith("_score"))
    outcome = shows.get(design.analysis.primary_outcome) or next(scores, shows["n_chosen"])
    return Effect(next(iter(last.factors.values()), last.name), outcome, 0.5)


def _shows_in(outcome: str, design: Design) -> str:
    kind = behaviours(design).get(outcome)
    if kind == "liking":
        return "serendipity" if "surprise" in design.parts else "felt_valence"
    return SHOWS_IN[kind] if kind else f"{outcome}_score"


def read_question(
    design: Design, assumptions: Assumptions, outcome: str = "", term: str = ""
) -> Question:
    """What is left blank follows from the first effect of an arm or level."""
    if not (terms := [each.name for each in terms_of(design)]):
        raise UserError(NOTHING_TO_COMPARE)
    first = next((each for each in assumptions.effects if each.who in groups(design)), None)
    if first:
        outcome = outcome or _shows_in(first.outcome, design)
    elif not outcome:
        raise UserError(
            "Give the size of an effect of an arm or level, or name an outcome that the lists "
            "themselves change. Planning is for comparing arms, not for paths between scales "
            "or for moderators."
        )
    term = term.replace(":", " × ") or (_term_of(first, design) if first else terms[0])
    if outcome not in testable(design):
        known = ", ".join(testable(design))
        raise UserError(f"This design's report does not compare '{outcome}', only: {known}.")
    if term not in terms:
        raise UserError(f"The term '{term}' is none of: {', '.join(terms).replace(' × ', ':')}.")
    return Question(assumptions, outcome, term)


def _term_of(effect: Effect, design: Design) -> str:
    """The main effect that sets its arms apart. For one cell of a factorial, the interaction."""
    terms = terms_of(design)
    affected = [effect.who in members(arm) for arm in design.arms]
    for term in terms:
        if term.levels and len(set(zip(term.levels, affected, strict=True))) == len({*term.levels}):
            return term.name
    return terms[-1].name
