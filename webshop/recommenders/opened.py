"""Lists from what other households opened while they browsed (Graus et al., 2018)."""

from dataclasses import replace

from webshop.recommenders import rows, taste
from webshop.recommenders.listing import (
    Asked,
    Listing,
    Profile,
    Said,
    Stock,
    best_first,
    from_the_top,
)

OPENED_AS_RATING = 5  # assumed, for when nothing is learnt


def most_opened(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(best_first(_popularity(stock)), profile, highlight)


def by_segment(profile: Profile, stock: Stock, highlight: int) -> Listing:
    """The segment's best measure places each category. Within one, the order is everyone's."""
    overall = _popularity(stock)
    in_segment, people = overall, stock.people
    if people and (model := people.popular.get("segment-popular")):
        scores = model.scores(people.measure_row({}), people.trait_row(profile.traits))
        in_segment = people.by_measure(scores, stock.space.measures)
    offered_first = sorted(best_first(in_segment), key=profile.skipped.__contains__)
    usual = rows.deal(best_first(overall), stock.catalogue)
    reordered = {name: usual[name] for name in rows.deal(offered_first, stock.catalogue)}
    return from_the_top(rows.as_read(reordered), profile, highlight)


def by_bpr(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(best_first(_relevance(profile, stock, "bpr")), profile, highlight)


def by_hybrid(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return from_the_top(best_first(_relevance(profile, stock, "hybrid", "bpr")), profile, highlight)


def _popularity(stock: Stock) -> dict[str, float]:
    if stock.people and (model := stock.people.popular.get("most-opened")):
        return stock.people.by_measure(model.overall[None], stock.space.measures)
    return stock.space.popularity


def _relevance(profile: Profile, stock: Stock, *rankers: str) -> dict[str, float]:
    """By the first of those that is learnt."""
    people, read = stock.people, profile.read
    for ranker in rankers:
        if people and (model := people.factorised.get(ranker)):
            seen = {m: float(m in read) for m in people.measures if m not in profile.skipped}
            scores = model.scores(people.measure_row(seen), people.trait_row(profile.traits))
            return people.by_measure(scores, stock.space.measures)
    as_rated = tuple(Said(Asked.RATING, 1, measure, OPENED_AS_RATING) for measure in sorted(read))
    return taste.liking(replace(profile, said=as_rated), stock.space)
