"""What will really be saved, largest first."""

from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.recommenders.listing import Listing, Profile
from webshop.recommenders.prospects import prospects

FREE_FIRST = 5


def largest_first(profile: Profile, catalogue: Catalogue, scale: Scale, highlight: int) -> Listing:
    likely = prospects(profile, catalogue, scale)
    ranked = sorted(likely, key=lambda measure: (-likely[measure].expected, measure))
    offered = [measure for measure in ranked if measure not in profile.skipped]
    if profile.home.in_hardship:
        free = [measure for measure in offered if not catalogue.by_id[measure].cost_high]
        offered = list(dict.fromkeys(free[:FREE_FIRST] + offered))
    return Listing(list(dict.fromkeys(offered + ranked)), offered[:highlight], opens_at=0)
