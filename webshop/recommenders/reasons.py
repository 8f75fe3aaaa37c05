"""Why a measure is on a household's page, in one line."""

from webshop.language import _
from webshop.recommenders.listing import Profile
from webshop.recommenders.prospects import Prospect

LARGEST = 5
WITHIN_REACH = 0.5
QUICK_PAYBACK_YEARS = 2


def reasons(likely: list[Prospect], profile: Profile) -> dict[str, str]:
    """`likely` is what is on offer."""
    largest = sorted(likely, key=lambda prospect: -prospect.money)[:LARGEST]
    large = {prospect.measure.id for prospect in largest}
    return {p.measure.id: _reason(p, profile, p.measure.id in large) for p in likely}


def match_scores(likely: list[Prospect]) -> dict[str, int]:
    """Each expected saving as a percentage of the largest."""
    best = max((prospect.expected for prospect in likely), default=0) or 1
    return {p.measure.id: max(1, round(100 * p.expected / best)) for p in likely}


def _reason(prospect: Prospect, profile: Profile, large: bool) -> str:
    measure = prospect.measure
    if profile.home.in_hardship and not measure.cost_high:
        return _("It costs nothing, and your home stays as warm")
    if measure.id in profile.not_done:
        if large:
            return _("Still to do, you said, and one of your largest savings")
        return _("You told us that this is still to do")
    if large:
        return _("One of the largest savings for your home")
    if measure.cost_high and prospect.payback <= QUICK_PAYBACK_YEARS:
        return _("It soon pays for itself")
    if measure.effort == "installer":
        return _("A job done once, which saves every year")
    if prospect.readiness >= WITHIN_REACH:
        return _("A small step from what you do already")
    return _("A step beyond what you do now")
