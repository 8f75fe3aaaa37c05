"""What every ranker takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.catalogue.scale import Scale


@dataclass(frozen=True)
class Profile:
    """What we know of a household."""

    ability: float
    skipped: frozenset[str]  # measures that it already does, or cannot do
    home: Home
    not_done: frozenset[str] = frozenset()  # by its own account


@dataclass(frozen=True)
class Listing:
    order: list[str]  # every measure, skipped ones included
    highlighted: list[str]
    opens_at: int  # an index into order


Ranker = Callable[[Profile, Catalogue, Scale, int], Listing]
"""From a household, the catalogue, its scale and the number of measures to highlight."""
