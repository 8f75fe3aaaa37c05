"""Rankers, under the names that a design's arms use."""

from functools import partial

from webshop.recommenders import difficulty, expected_saving
from webshop.recommenders.listing import Ranker

RANKERS: dict[str, Ranker] = {
    "easiest-first": partial(difficulty.from_the_top, descending=False),
    "hardest-first": partial(difficulty.from_the_top, descending=True),
    "tailored-easiest-first": partial(difficulty.from_ability, descending=False),
    "tailored-hardest-first": partial(difficulty.from_ability, descending=True),
    "expected-saving": expected_saving.largest_first,
}
# For the design form, and for a report's methods.
ORDERS = {
    "easiest-first": "Easiest first, from the top",
    "hardest-first": "Hardest first, from the top",
    "tailored-easiest-first": "Easiest first, opened at the household's place",
    "tailored-hardest-first": "Hardest first, opened at the household's place",
    "expected-saving": "Largest expected saving first",
}
