"""Which measures can apply to a home, and are safe to advise there."""

from collections.abc import Iterable
from math import prod

from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure


def chance_it_applies(measure: Measure, home: Home) -> float:
    """0 where it cannot, or could do harm. Under 1 where it needs what the home may not have."""
    if not (answers := home.answers):
        return 1
    if measure.tenants == "no" and not answers.owns:
        return 0
    if not home.concerns.isdisjoint(measure.avoid_when):
        return 0
    if any(home.features.get(name) == 1 for name in measure.ruled_out_by):
        return 0
    return prod(home.features.get(name, 1) for name in measure.needs)


def ruled_out(
    measures: Iterable[Measure], home: Home, done: Iterable[str], not_done: Iterable[str] = ()
) -> set[str]:
    """By the home, or by what it has done: no film on windows that are double glazed already."""
    if not home.answers:
        return set()
    facts = {*done, *(f"not:{measure}" for measure in not_done)}
    return {
        measure.id
        for measure in measures
        if not chance_it_applies(measure, home) or not facts.isdisjoint(measure.ruled_out_by)
    }


def unknown_needs(measure: Measure, home: Home) -> list[str]:
    """What it needs that we cannot be sure the home has."""
    return [name for name in measure.needs if home.features.get(name, 0) < 1]
