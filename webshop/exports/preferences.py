"""The columns and tables that only designs with intakes, short lists or other layouts have."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from webshop.exports.cases import Case, Record
from webshop.exports.columns import OPENED, PARTICIPANT_ID, TIME, WITH_SCRIPT, YES_NO, Column, Table
from webshop.exports.outcomes import SHOP_IDLE_SECONDS, script_ran, with_status
from webshop.models.records import Status
from webshop.recommenders.attributes import ATTRIBUTES
from webshop.recommenders.listing import Asked
from webshop.recommenders.three_lists import CHALLENGE

IN_THE_INTAKE = (Asked.WEIGHT, Asked.PICK, Asked.RATING)


class Rating(NamedTuple):
    row: Record
    since: int | None
    second: int | None


def _intake_rows(case: Case) -> list[Record] | None:
    """None until the intake is finished. Later weights were changed in the shop."""
    rows = [r for r in case.said(*IN_THE_INTAKE) if r.asked != Asked.WEIGHT or r.page == 1]
    return rows if rows and case.trial.steps_done > case.trial.design.assigns_at else None


def _intake_seconds(case: Case) -> float | None:
    if not (rows := _intake_rows(case)):
        return None
    moments = sorted({case.trial.assigned_at or rows[0].at, *(row.at for row in rows)})
    gaps = ((later - earlier).total_seconds() for earlier, later in pairwise(moments))
    return sum(gap for gap in gaps if gap <= SHOP_IDLE_SECONDS) or None


def _intake_opened(case: Case) -> int | None:
    known = [row.opened for row in _intake_rows(case) or () if row.opened is not None]
    return sum(known) if known else None


def _intake_measures(case: Case) -> int | None:
    return len({r.subject for r in _intake_rows(case) or () if r.asked != Asked.WEIGHT}) or None


def _weight(attribute: str, case: Case) -> int | None:
    return {row.subject: row.value for row in case.said(Asked.WEIGHT)}.get(attribute)


def _ratings(case: Case) -> Iterator[Rating]:
    since, second = (
        {row.subject: row.value for row in case.said(asked)}
        for asked in (Asked.SINCE, Asked.SECOND_RATING)
    )
    for row in case.said(Asked.RATING):
        yield Rating(row, since.get(row.subject), second.get(row.subject))


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def _rating_change(case: Case) -> float | None:
    return _mean([abs(r.second - r.row.value) for r in _ratings(case) if r.second and r.row.value])


def _mean_rank(case: Case) -> float | None:
    ranks = case.trial.list_facts.ranks
    return _mean([ranks[each.measure_id] for each in case.choices if each.measure_id in ranks])


def _n_sorts(case: Case) -> int | None:
    if not case.trial.has_list or case.trial.design.arm(case.trial.arm).layout != "table":
        return None
    return sum(event.kind.startswith("sort_") for event in case.events)


def _n_challenge(case: Case) -> int | None:
    if CHALLENGE not in case.trial.lists or script_ran(case) is None:
        return None
    return sum(choice.measure_id in case.trial.lists[CHALLENGE] for choice in case.choices)


def _implemented_difficulty(case: Case) -> float | None:
    return _mean([case.scale.difficulty[measure] for measure in with_status(case, Status.DONE)])


def _space_source(case: Case) -> str | None:
    learnt = case.trial.stock.learnt
    return None if not case.trial.arm else learnt.source if learnt else "attributes"


FINISHED = "Empty until the intake is finished, and in an arm without one"
SHORT = "Empty in an arm without a length"
STARS = "1 = not at all to 5 = very much"
# fmt: off
COLUMNS = {
    "space": [
        Column("space_source", "Where the latent space and the order of popularity came from",
               _space_source, "attributes = not learnt, but made from the measures' attributes "
               "and the scale; site = learnt from this site's households; table = learnt from an "
               "uploaded table"),
        Column("space_version", "The learnt space that was used",
               lambda c: c.trial.space_id, "Empty for attributes"),
        Column("list_diversity", "Mean distance in that space between two measures of the short "
               "list, or of its first batch", lambda c: c.trial.list_facts.diversity,
               f"1 = as far apart as in the whole catalogue. {SHORT}"),
        Column("list_obscurity", "Their mean place in the order of popularity",
               lambda c: c.trial.list_facts.obscurity,
               f"From 0 for the most popular to 1 for the least. {SHORT}"),
    ],
    "short-list": [
        Column("list_shown", "A short list as it last stood",
               lambda c: " ".join(c.trial.order) if c.trial.list_facts.ranks else None,
               f"Measure ids, separated by spaces. {SHORT}"),
        Column("n_offered", "How many measures that was",
               lambda c: len(c.trial.order) if c.trial.list_facts.ranks else None, SHORT),
        Column("mean_rank", "The chosen measures' mean rank by the ranker, before any reranking",
               _mean_rank, f"1 = top. {SHORT}, and if none was chosen"),
    ],
    "intake": [
        Column("intake_seconds", "Time in the arm's own intake, leaving out pages that took over "
               f"{SHOP_IDLE_SECONDS} s", _intake_seconds, FINISHED),
        Column("intake_measures", "Different measures that it showed", _intake_measures, FINISHED),
        Column("intake_details_opened", "Details opened there", _intake_opened,
               f"{FINISHED}, and where script did not run"),
    ],
    "weights": [
        Column(f"weight_{name}", f"How much {name} matters, as last set", partial(_weight, name),
               "0 = not; 1 = a bit; 2 = quite; 3 = very")
        for name in ATTRIBUTES
    ],
    "ratings": [
        Column("mean_rating", "Mean of the first ratings",
               lambda c: _mean([r.row.value for r in _ratings(c) if r.row.value]), STARS),
    ],
    "rate-again": [
        Column("rating_change", "Mean absolute difference between a first and a second rating",
               _rating_change, "Points; 0 is fully consistent. Empty until there is a pair"),
    ],
    "table": [
        Column("n_sorts", "Times that the table was sorted", _n_sorts, "Empty in other layouts"),
    ],
    "three-lists": [
        Column("n_challenge", "Chosen measures from the list 'A challenge'", _n_challenge,
               "Empty in other layouts, and where n_chosen is"),
        Column("implemented_difficulty", "Mean difficulty of the measures done since the visit",
               _implemented_difficulty, "Logits. Empty if none was reported done"),
    ],
}
TABLES = {
    "choices": Table("choice_sets", [PARTICIPANT_ID], lambda c: c.said(Asked.PICK), (
        Column("set", "Which choice of the intake this was", lambda r: r.page, "1 = first"),
        Column("measure_id", "A measure in that set", lambda r: r.subject),
        Column("position", "Its place on the page", lambda r: r.position, "1 = top"),
        Column("picked", "Whether it was the one picked", lambda r: r.value, YES_NO),
        Column("opened", OPENED, lambda r: r.opened, WITH_SCRIPT),
        Column("at", "When the pick reached the server", lambda r: r.at, TIME),
    )),
    "ratings": Table("ratings", [PARTICIPANT_ID], _ratings, (
        Column("measure_id", "The measure that was rated", lambda r: r.row.subject),
        Column("position", "Its place in the intake", lambda r: r.row.page, "1 = first"),
        Column("rating", "How much the household likes it for its home",
               lambda r: r.row.value, f"{STARS}. Empty for 'I cannot say'"),
        Column("second_rating", "The same, asked again after the shop",
               lambda r: r.second, f"{STARS}. Empty if not asked again, and for 'I cannot say'"),
        Column("since", "When it last did this, or had it done; empty if not asked",
               lambda r: r.since,
               "0 = never; 1 = this week; 2 = this month; 3 = this year; 4 = longer ago"),
        Column("opened", OPENED, lambda r: r.row.opened, WITH_SCRIPT),
        Column("at", "When the first rating reached the server", lambda r: r.row.at, TIME),
    )),
}
# fmt: on
