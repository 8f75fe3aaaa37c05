"""The scale as a list, opened at its top or at the household's place."""

from webshop.catalogue.scale import Scale
from webshop.recommenders.listing import Listing, Profile, Stock, from_the_top


def in_order(profile: Profile, stock: Stock, highlight: int, *, descending: bool) -> Listing:
    return from_the_top(_ordered(stock.scale, descending), profile, highlight)


def from_ability(profile: Profile, stock: Stock, highlight: int, *, descending: bool) -> Listing:
    scale = stock.scale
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
