"""The scale as a list, opened at its top or at the household's place."""

from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.recommenders.listing import Listing, Profile


def from_the_top(
    profile: Profile, _catalogue: Catalogue, scale: Scale, highlight: int, *, descending: bool
) -> Listing:
    order = _ordered(scale, descending)
    offered = [measure for measure in order if measure not in profile.skipped]
    return Listing(order, offered[:highlight], opens_at=0)


def from_ability(
    profile: Profile, _catalogue: Catalogue, scale: Scale, highlight: int, *, descending: bool
) -> Listing:
    # Picked from the ascending list, so that ties fall the same way in both directions.
    offered = [measure for measure in _ordered(scale, False) if measure not in profile.skipped]
    length = max(highlight, 1)  # with nothing highlighted, it still opens in the right place
    runs = [offered[i : i + length] for i in range(max(1, len(offered) - length + 1))]
    nearest = min(
        runs, key=lambda run: sum(abs(scale.difficulty[m] - profile.ability) for m in run)
    )
    order = _ordered(scale, descending)
    opening = [measure for measure in order if measure in nearest]
    return Listing(order, opening[:highlight], opens_at=order.index(opening[0]) if opening else 0)


def _ordered(scale: Scale, descending: bool) -> list[str]:
    return sorted(scale.difficulty, key=lambda m: (scale.difficulty[m], m), reverse=descending)
