"""What helps a household to rate: tags that describe a measure, or its own earlier ratings."""

from statistics import fmean

from webshop import labels
from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure
from webshop.catalogue.savings import cost, middle_cost, payback_years, saving_of
from webshop.recommenders.listing import Profile, Stock
from webshop.recommenders.taste import MIDDLE_RATING

MOST_TAGS = 5
CHEAP, COSTLY = 100, 1000  # in the catalogue's euros
SOON_YEARS, SLOW_YEARS = 2, 15
LARGE_SHARE = 0.25  # of the measures


def tags(measure: str, profile: Profile, stock: Stock) -> list[str]:
    """To be translated. First those on which the household's ratings so far have differed most."""
    by_id, home = stock.catalogue.by_id, profile.home
    savings = sorted((saving_of(each, home).money for each in by_id.values()), reverse=True)
    large = savings[int(LARGE_SHARE * len(savings))]
    rated = {m: _tags(by_id[m], home, large) for m in profile.ratings if m in by_id}

    def matters(tag: str) -> float:
        ratings = [profile.ratings[each] for each in rated if tag in rated[each]]
        return abs(fmean(ratings) - MIDDLE_RATING) if ratings else 0

    return sorted(_tags(by_id[measure], home, large), key=matters, reverse=True)[:MOST_TAGS]


def exemplars(measure: str, profile: Profile, stock: Stock, hidden: list[str]) -> dict[int, str]:
    """For each rating that it has given, the nearest measure that got it."""
    space = stock.space
    distance = space.distances[space.index[measure]]
    others = [m for m in profile.ratings if m in space.index and m not in (measure, *hidden)]
    furthest_first = sorted(others, key=lambda other: -distance[space.index[other]])
    return {profile.ratings[other]: other for other in furthest_first}


def _tags(measure: Measure, home: Home, large: float) -> list[str]:
    saving, (low, high) = saving_of(measure, home), cost([measure], home)
    years, euro = payback_years(middle_cost(measure, home), saving), home.homes.cost_factor
    applies = {
        "large": saving.money >= large,
        "free": not high,
        "cheap": 0 < high <= CHEAP * euro,
        "costly": low >= COSTLY * euro,
        "soon": 0 < years <= SOON_YEARS,
        "slow": years > SLOW_YEARS,
        "more-comfort": measure.comfort == "more",
        "less-comfort": measure.comfort == "less",
    }
    own = [labels.TAGS[tag] for tag in applies if applies[tag]]
    own += [labels.EFFORTS[measure.effort], labels.CATEGORIES[measure.category][0]]
    return list(dict.fromkeys([*own, labels.ROOMS[measure.room]]))
