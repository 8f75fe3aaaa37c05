"""Lists for a new household, from what its neighbours liked (Tkalcic et al., 2011)."""

from dataclasses import replace

from webshop.recommenders import baselines, taste
from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top


def by_personality(profile: Profile, stock: Stock, highlight: int) -> Listing:
    people = stock.people
    if not (people and (model := people.neighbours.get("personality-neighbours"))):
        return baselines.most_popular(profile, stock, highlight)
    scores = model.scores(people.measure_row({}), people.trait_row(profile.traits))
    liked = people.by_measure(scores, stock.space.measures)
    return from_the_top(best_first(liked), profile, highlight)


def by_answers(profile: Profile, stock: Stock, highlight: int) -> Listing:
    people = stock.people
    if not (people and (model := people.neighbours.get("answer-neighbours"))):
        return taste.best_liked(replace(profile, said=()), stock, highlight)
    answers = people.measure_row(profile.answers)
    liked = people.by_measure(model.scores(answers, answers), stock.space.measures)
    return from_the_top(best_first(liked), profile, highlight)
