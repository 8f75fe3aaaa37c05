"""What will really be saved, largest first."""

from collections.abc import Iterable

from webshop.recommenders.listing import Listing, Profile, Stock
from webshop.recommenders.prospects import Prospect, prospects

FREE_FIRST = 3
SECOND_CHOICE = 0.25  # an alternative matters only if the better one is turned down


def largest_first(profile: Profile, stock: Stock, highlight: int) -> Listing:
    likely = prospects(profile, stock.catalogue, stock.scale)
    offered = _in_turn(likely[measure] for measure in likely if measure not in profile.skipped)
    if profile.home.in_hardship:
        free = [measure for measure in offered if not likely[measure].measure.cost_high]
        offered = list(dict.fromkeys(free[:FREE_FIRST] + offered))
    return Listing(list(dict.fromkeys([*offered, *likely])), offered[:highlight], opens_at=0)


def _in_turn(candidates: Iterable[Prospect]) -> list[str]:
    """Each by what it adds to those above it, so that the top is not five ways to shower."""
    details = {prospect.measure.id: prospect for prospect in candidates}
    left = {measure: prospect.expected for measure, prospect in details.items()}
    order = []
    while left:
        order.append(best := max(left, key=left.__getitem__))
        del left[best]
        taken, uses = details[best].measure, set(details[best].measure.end_uses)
        # After a switch of fuel, the heat is still needed and still worth saving.
        removed = 0 if taken.electricity_added else taken.share
        for measure in left:
            other = details[measure].measure
            if taken.alternatives and other.alternatives == taken.alternatives:
                left[measure] *= SECOND_CHOICE
            elif other.end_uses and uses.issuperset(other.end_uses):
                left[measure] *= 1 - removed
    return order
