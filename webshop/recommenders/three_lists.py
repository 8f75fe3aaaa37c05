"""Any ranker's list, dealt into easy wins, right for you, and a challenge."""

from webshop.recommenders.listing import Listing, Profile
from webshop.recommenders.prospects import Prospect

NAMES = EASY, RIGHT, CHALLENGE = "easy", "right", "challenge"


def deal(listing: Listing, profile: Profile, likely: dict[str, Prospect]) -> dict[str, list[str]]:
    """By thirds of the chance of doing it, so that every household has all three lists."""
    offered = [measure for measure in listing.order if measure not in profile.skipped]
    likeliest = sorted(offered, key=lambda measure: -likely[measure].chance)
    third = {measure: NAMES[3 * n // len(offered)] for n, measure in enumerate(likeliest)}
    lists: dict[str, list[str]] = {name: [] for name in NAMES}
    for measure in offered:
        name, details = third[measure], likely[measure].measure
        if name == EASY and details.effort == "installer":
            name = RIGHT
        if profile.home.in_hardship:  # the page then opens with the best that cost nothing
            if details.cost_high:
                name = RIGHT if name == EASY else name
            elif measure in listing.highlighted:
                name = EASY
        lists[name].append(measure)
    return lists
