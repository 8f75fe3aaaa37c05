"""The columns and tables of designs that know the person: looking around, mood, and members."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from statistics import fmean
from typing import NamedTuple

from webshop.designs.steps import Browse, Feedback
from webshop.exports.cases import Case, Record
from webshop.exports.columns import (
    OPENED,
    PARTICIPANT_ID,
    TIME,
    WITH_SCRIPT,
    YES_NO,
    Column,
    Table,
)
from webshop.recommenders.listing import MOOD, Asked


class Reaction(NamedTuple):
    """The two answers about one suggestion."""

    first: Record
    second: Record


def _reactions(first: Asked, second: Asked, case: Case) -> Iterator[Reaction]:
    return map(Reaction, case.said(first), case.said(second))


_surprises = partial(_reactions, Asked.KNEW, Asked.LIKES)
_feelings = partial(_reactions, Asked.VALENCE, Asked.AROUSAL)


def _has_passed(kind: type, case: Case) -> bool:
    design = case.trial.design
    return design.step(kind) in design.steps[: case.trial.steps_done]


def _mean(
    reactions: Callable[[Case], Iterator[Reaction]], of: Callable[[Reaction], float], case: Case
) -> float | None:
    values = [of(each) for each in reactions(case)]
    return fmean(values) if values and _has_passed(Feedback, case) else None


def _is_serendipitous(reaction: Reaction) -> bool:
    return bool(reaction.second.value and not reaction.first.value)


def _n_read(case: Case) -> int | None:
    rows = case.said_in_round(Asked.READ)
    return sum(row.value for row in rows) if _has_passed(Browse, case) else None


def _came_back_at(case: Case) -> datetime | None:
    step = case.trial.design.come_back
    return next((event.at for event in case.round_events if step and event.step == step.name), None)


def _mood(name: str, case: Case) -> int | None:
    return next((r.value for r in case.said_in_round(Asked.MOOD) if r.subject == name), None)


def _diversity_rank(case: Case) -> int | None:
    """Each page picks the most varied of those that are left."""
    picks = [row.subject for row in case.said_in_round(Asked.VARIED) if row.value]
    count, turn = len(case.trial.design.arms), str(case.trial.position)
    if len(picks) < count - 1:
        return None
    return count - picks.index(turn) if turn in picks else 1


def _counted(case: Case) -> bool | None:
    members = case.trial.list_facts.members
    return case.participant.number in members if members else None


FELT = {
    "valence": "1 = very unpleasant to 5 = very pleasant",
    "arousal": "1 = very calm to 5 = very worked up",
}
AT_N = "From 0 to 1, of the suggestions that were asked about. Empty until all are answered"
# fmt: off
COLUMNS = {
    "browse": [
        Column("n_read", "Measures opened or ticked as interesting while looking around", _n_read,
               "Empty until that page is sent. Without script only ticks are seen"),
    ],
    "come-back": [Column("came_back_at", "When the second visit began", _came_back_at, TIME)],
    "rows": [
        Column("like_baseline", "Spearman's rank correlation of the rows' measures, read in order, "
               "with the order that the first arm would have given this household",
               lambda c: c.trial.list_facts.like_baseline, "From -1 to 1. Empty in other layouts"),
    ],
    "own-level": [
        Column("diversity_level", "The level of diversity that personality set",
               lambda c: c.trial.list_facts.level, "From 0 to 1. Empty in other arms"),
    ],
    "compare-lists": [
        Column("diversity_rank", "This list's place when the household ordered its lists by "
               "variety", _diversity_rank, "1 = the least varied. Empty until all are ordered"),
    ],
    "together": [
        Column("household_id", "The same for members of one household, who share an arm and a "
               "list. They are not independent", lambda c: c.participant.household_id),
        Column("list_members", "How many members' answers the list was made from",
               lambda c: len(c.trial.list_facts.members) or None, "Empty until there is a list"),
        Column("counted", "Whether this member was one of those", _counted,
               f"{YES_NO}. Empty until there is a list"),
    ],
    "mood": [
        Column(f"mood_{name}", f"The mood's {name}, before any advice", partial(_mood, name),
               FELT[name])
        for name in MOOD
    ],
    "surprise": [
        Column("relevance", "Relevance at N: the share that was liked",
               partial(_mean, _surprises, lambda r: r.second.value), AT_N),
        Column("unexpectedness", "Unexpectedness at N: the share that was not known",
               partial(_mean, _surprises, lambda r: 1 - r.first.value), AT_N),
        Column("serendipity", "Serendipity at N: the share that was liked and not known",
               partial(_mean, _surprises, _is_serendipitous), AT_N),
    ],
    "feeling": [
        Column("felt_valence", "The suggestions' mean valence",
               partial(_mean, _feelings, lambda r: r.first.value),
               f"{FELT['valence']}. Empty until all are answered"),
        Column("felt_arousal", "The suggestions' mean arousal",
               partial(_mean, _feelings, lambda r: r.second.value),
               f"{FELT['arousal']}. Empty until all are answered"),
    ],
}
SUGGESTION = (
    Column("measure_id", "The suggestion", lambda r: r.first.subject),
    Column("position", "Its place among those asked about", lambda r: r.first.page, "1 = first"),
)
ON_SCREEN = (
    Column("opened", OPENED, lambda r: r.first.opened, WITH_SCRIPT),
    Column("shown_at", "When it came on screen: the next column, less the time that the browser "
           "measured", lambda r: r.first.shown_at, f"{TIME}. Empty where script did not run"),
    Column("at", "When the answers reached the server", lambda r: r.first.at, TIME),
)
TABLES = {
    "browse": Table("browsing", [PARTICIPANT_ID], lambda c: c.said(Asked.READ), (
        Column("measure_id", "A measure that could be looked at", lambda r: r.subject),
        Column("position", "Its place, row after row", lambda r: r.position, "1 = top left"),
        Column("read", "Whether it was opened or ticked as interesting", lambda r: r.value, YES_NO),
        Column("opened", OPENED, lambda r: r.opened, WITH_SCRIPT),
    )),
    "surprise": Table("feedback", [PARTICIPANT_ID], _surprises, (
        *SUGGESTION,
        Column("knew", "Did you know this way to save energy?", lambda r: r.first.value, YES_NO),
        Column("likes", "Do you like it?", lambda r: r.second.value, YES_NO),
        *ON_SCREEN,
    )),
    "feeling": Table("feedback", [PARTICIPANT_ID], _feelings, (
        *SUGGESTION,
        Column("valence", "How does the thought of doing this feel?",
               lambda r: r.first.value, FELT["valence"]),
        Column("arousal", "How calm or worked up does it make you?",
               lambda r: r.second.value, FELT["arousal"]),
        *ON_SCREEN,
    )),
}
# fmt: on
