"""Lists that owe nothing to the household."""

from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top


def most_popular(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(best_first(stock.space.popularity), profile, highlight)


def shuffled(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(profile.shuffled(sorted(stock.catalogue.by_id), "list"), profile, highlight)
