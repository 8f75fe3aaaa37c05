"""Any ranker's list, dealt into easy wins, right for you, and a challenge."""

from webshop.recommenders.listing import Listing, Profile
from webshop.recommenders.prospects import Prospect

NAMES = EASY, RIGHT, CHALLENGE = "easy", "right", "challenge"
EASY_FROM, RIGHT_FROM = 0.55, 0.25
BARGAIN_FROM = 0.1  # what is free, or pays back within a year, is seldom a challenge


def deal(listing: Listing, profile: Profile, likely: dict[str, Prospect]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {name: [] for name in NAMES}
    hardship = profile.home.in_hardship
    for measure in listing.on_offer(profile):
        ease, details = likely[measure].ease, likely[measure].measure
        easy = ease >= EASY_FROM and details.effort != "installer"
        if hardship:  # the page then opens with the best that cost nothing
            easy = not details.cost_high and (easy or measure in listing.highlighted)
        right_from = BARGAIN_FROM if likely[measure].payback <= 1 else RIGHT_FROM
        lists[EASY if easy else RIGHT if ease >= right_from else CHALLENGE].append(measure)
    return lists
