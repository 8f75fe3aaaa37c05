"""Rankers, rerankers and intakes, under the names that a design's arms use."""

from functools import partial

from webshop.recommenders import baselines, difficulty, expected_saving, taste, utility
from webshop.recommenders.diversity import Reranker, spread_out
from webshop.recommenders.intakes import Intake, choice_page, rating_page, weights_page
from webshop.recommenders.listing import Ranker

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
    "most-popular": Ranker("Most popular first", baselines.most_popular, uses_space=True),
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
        uses_space=True,
        reads=("choices", "ratings"),
    ),
}
RERANKERS = {"spread": Reranker("Spread out in the latent space", spread_out)}
INTAKES = {
    "weights": Intake("Setting how much each attribute matters", weights_page),
    "choices": Intake("Choosing from diversified sets", choice_page, uses_space=True),
    "ratings": Intake("Rating measures one at a time", rating_page, uses_space=True),
}
