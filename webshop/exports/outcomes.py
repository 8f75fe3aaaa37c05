"""A trial's outcomes. What could not be observed is None, never zero."""

from datetime import datetime
from itertools import pairwise
from statistics import fmean

from webshop.catalogue.savings import Saving
from webshop.exports.cases import Case
from webshop.models.records import Mark, Status

SHOP_IDLE_SECONDS = 120
# Longer, because a form reports nothing until it is sent.
JOURNEY_IDLE_SECONDS = 600
CLICKS = ("open", "add", "remove", "already", "not_already", "not_for_me", "for_me")


def shop_left_at(case: Case) -> datetime | None:
    shop = case.trial.design.shop.name if case.trial.arm else None
    return next((e.at for e in case.events if e.kind == "complete" and e.step == shop), None)


def script_ran(case: Case) -> bool | None:
    if case.script_events:
        return True
    return False if shop_left_at(case) else None


def marked(case: Case, mark: Mark) -> int | None:
    """Without script, ticks are seen only if the form is sent."""
    return None if script_ran(case) is None else sum(row.mark == mark for row in case.marks)


def mean_difficulty(case: Case) -> float | None:
    difficulties = [case.scale.difficulty[choice.measure_id] for choice in case.choices]
    return fmean(difficulties) if difficulties else None


def planned(case: Case) -> Saving | None:
    return None if script_ran(case) is None else case.planned_saving


def counted_events(case: Case, *kinds: str) -> int | None:
    return sum(e.kind in kinds for e in case.script_events) if case.script_events else None


def viewed(case: Case) -> int | None:
    seen = {event.measure_id for event in case.script_events if event.kind == "view"}
    return len(seen) if case.script_events else None


def shop_seconds(case: Case) -> float | None:
    gaps = [
        (later.at - earlier.at).total_seconds()
        for earlier, later in pairwise(case.script_events)
        if earlier.page == later.page and earlier.kind != "leave" and later.kind != "enter"
    ]
    return sum(gap for gap in gaps if gap <= SHOP_IDLE_SECONDS) or None


def journey_seconds(case: Case) -> float | None:
    if not case.trial.finished_at:
        return None
    last = case.trial.finished_at  # a plan that stays open has events after that
    began = case.participant.consented_at if case.trial.round == 1 else case.trial.assigned_at
    moments = [began or last, *(e.at for e in case.round_events if e.at <= last)]
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(sorted(moments))]
    return sum(gap for gap in gaps if gap <= JOURNEY_IDLE_SECONDS) or None


def with_status(case: Case, *statuses: Status) -> list[str]:
    chosen = [choice.measure_id for choice in case.choices]
    return [measure for measure in chosen if case.reports.get(measure) in statuses]


def reported(case: Case, *statuses: Status) -> int | None:
    if case.follow_up and case.follow_up.blind and Status.DONE not in statuses:
        return None  # it asked only what was done
    return len(with_status(case, *statuses)) if _plan_reported(case) else None


def implementation_rate(case: Case) -> float | None:
    new = len(case.choices) - len(with_status(case, Status.BEFORE))
    return len(with_status(case, Status.DONE)) / new if case.followed_up and new else None


def implemented_kwh(case: Case) -> float | None:
    return case.saving(with_status(case, Status.DONE)).kwh if _plan_reported(case) else None


def _plan_reported(case: Case) -> bool:
    return case.followed_up and script_ran(case) is not None
