"""Rankers, rerankers and intakes, under the names that a design's arms use."""

from functools import partial

from webshop.recommenders import (
    baselines,
    difficulty,
    expected_saving,
    group,
    like_minded,
    mood,
    opened,
    random_walk,
    taste,
    utility,
)
from webshop.recommenders.diversity import Reranker, level_for, mix_ranks, spread_out
from webshop.recommenders.intakes import Intake, choice_page, rating_page, weights_page
from webshop.recommenders.listing import Ranker


def _for_all(about: str, rule: group.Rule, traits: tuple[str, ...] = ()) -> Ranker:
    rank = partial(group.for_all, rule=rule)
    return Ranker(about, rank, ("space", "together"), traits, reads=("choices", "ratings"))


RANKERS = {
    "easiest-first": Ranker(
        "Easiest first, from the top", partial(difficulty.in_order, descending=False)
    ),
    "hardest-first": Ranker(
        "Hardest first, from the top", partial(difficulty.in_order, descending=True)
    ),
    "tailored-easiest-first": Ranker(
        "Easiest first, opened at the household's place",
        partial(difficulty.from_ability, descending=False),
    ),
    "tailored-hardest-first": Ranker(
        "Hardest first, opened at the household's place",
        partial(difficulty.from_ability, descending=True),
    ),
    "expected-saving": Ranker("Largest expected saving first", expected_saving.largest_first),
    "most-popular": Ranker("Most popular first", baselines.most_popular, needs=("space",)),
    "shuffled": Ranker("At random", baselines.shuffled),
    "utility": Ranker(
        "Highest multi-attribute utility first", utility.by_set_weights, reads=("weights",)
    ),
    "inferred-utility": Ranker(
        "Highest multi-attribute utility first, with weights that follow what is opened and added",
        utility.by_inferred_weights,
        reads=("weights",),
    ),
    "tastes": Ranker(
        "Best liked first, by matrix factorisation",
        taste.best_liked,
        needs=("space",),
        reads=("choices", "ratings"),
    ),
    "random-walk": Ranker(
        "By a random walk with restart over links between measures",
        random_walk.by_random_walk,
        needs=("space",),
        reads=("ratings",),
    ),
    "most-opened": Ranker("Most opened first", opened.most_opened, ("people", "space")),
    "segment-popular": Ranker(
        "Categories by what the household's segment opened, and within them most opened first",
        opened.by_segment,
        ("people", "space", "traits"),
    ),
    "bpr": Ranker(
        "By Bayesian personalised ranking of what was opened",
        opened.by_bpr,
        ("people", "space", "browse"),
    ),
    "hybrid": Ranker(
        "By Bayesian personalised ranking of what was opened, together with traits",
        opened.by_hybrid,
        ("people", "space", "browse", "traits"),
    ),
    "personality-neighbours": Ranker(
        "By what households with a like personality liked",
        like_minded.by_personality,
        ("people", "space", "traits"),
    ),
    "answer-neighbours": Ranker(
        "By what households with like answers liked", like_minded.by_answers, ("people", "space")
    ),
    "mood": Ranker(
        "Best liked first, with the household's mood as context",
        mood.in_this_mood,
        ("people", "space", "mood"),
        reads=("choices", "ratings"),
    ),
    "group-average": _for_all("By the members' mean liking", group.average),
    "group-least-misery": _for_all(
        "By the liking of the member who likes it least", group.least_misery
    ),
    "group-conflict-style": _for_all(
        "By the members' liking, weighted by conflict style",
        group.by_conflict_style,
        group.CONFLICT_STYLE,
    ),
}
RERANKERS = {
    "spread": Reranker("Spread out in the latent space", spread_out),
    "rank-mix": Reranker("Mixing diversity rank with relevance rank", mix_ranks),
    "rank-mix-by-personality": Reranker(
        "Mixing diversity rank with relevance rank, at a level that personality sets",
        mix_ranks,
        traits=("conscientiousness", "agreeableness"),
        level=level_for,
    ),
}
INTAKES = {
    "weights": Intake("Setting how much each attribute matters", weights_page),
    "choices": Intake("Choosing from diversified sets", choice_page, uses_space=True),
    "ratings": Intake("Rating measures one at a time", rating_page, uses_space=True),
}
