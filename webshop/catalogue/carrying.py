"""What an imported or learnt scale is still worth when the measures change."""

from typing import TypeVar

from msgspec.structs import replace

from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale

T = TypeVar("T")


def can_carry(old: Catalogue, new: Catalogue, *, imported: bool) -> bool:
    """Removing a measure moves no other. One that is added brings only a starting value.

    That has the origin of a scale that was learnt from the same starting values, but not of an
    import.
    """
    if new.by_id.keys() <= old.by_id.keys():
        return True
    return not imported and bool(old.by_id.keys() & new.by_id.keys()) and not moved(old, new)


def moved(old: Catalogue, new: Catalogue) -> list[str]:
    """Those with another starting value."""
    return [m.id for m in new.measures if m.difficulty != old.by_id.get(m.id, m).difficulty]


def reworded(old: Catalogue, new: Catalogue) -> list[str]:
    return [m.id for m in new.measures if m.question != old.by_id.get(m.id, m).question]


def carried(scale: Scale, old: Catalogue, new: Catalogue) -> Scale:
    """A measure whose question is reworded keeps its place, but is as uncertain as at the start."""
    same = (old.by_id.keys() & new.by_id.keys()) - set(reworded(old, new))

    def still_true(by_measure: dict[str, T]) -> dict[str, T]:
        return {measure: value for measure, value in by_measure.items() if measure in same}

    return replace(
        scale,
        difficulty={m.id: scale.difficulty.get(m.id, m.difficulty) for m in new.measures},
        se={m.id: m.difficulty_sd for m in new.measures} | still_true(scale.se),
        provisional=scale.provisional or not new.by_id.keys() <= old.by_id.keys(),
        answers=still_true(scale.answers),
        infit=still_true(scale.infit),
        outfit=still_true(scale.outfit),
        follow_through={m: rate for m, rate in scale.follow_through.items() if m in new.by_id},
    )
