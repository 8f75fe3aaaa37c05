"""The methods that need no other households, each on an example worked by hand."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import spearmanr

from benchmarks.preferences import STOCK
from webshop.recommenders import RANKERS, group, rows
from webshop.recommenders.descriptions import bm25, enriched, relatedness
from webshop.recommenders.diversity import level_for, mix_ranks
from webshop.recommenders.learned.factors import Factors
from webshop.recommenders.listing import Profile
from webshop.recommenders.random_walk import RESTART, links, settled
from webshop.recommenders.space import Space

NEW = Profile(0.0, frozenset(), STOCK.catalogue.reference_home)


@pytest.mark.parametrize(("level", "expected"), [(0, "abc"), (0.4, "acd"), (1, "aed")])
def test_ranks_are_mixed_as_ferwerda_has_it(level, expected):
    """On a line: a 0, b 1, c 6, d -5, e 9, most relevant first.

    From a, the diversity ranks of b, c, d, e are 3, 1, 2, 0, and at 0.4 the mixed ranks are 1.2,
    1.0, 2.0, 1.8. From a and c, b, d and e have sums 6, 16, 12, which mix to 0.8, 0.6, 1.6.
    """
    names = "abcde" + "".join(chr(0x3B1 + n) for n in range(8))  # only the top 40% are candidates
    places = np.array([[0.0], [1], [6], [-5], [9], *[[50.0]] * 8])
    space = Space(tuple(names), Factors(np.zeros(len(names)), places))
    assert "".join(mix_ranks(list(names), space, 3, level)) == expected


def test_the_conscientious_get_more_diversity_and_the_agreeable_the_middle():
    assert [level_for(*traits) for traits in ((0, 0), (1, 0), (-1, 0), (1, 1))] == [0.4, 1, 0, 0.4]


def test_the_walk_between_two_measures():
    """x = 0.2 + 0.8 y and y = 0.8 x, so x = 0.2 / 0.36."""
    assert settled(np.array([[0.0, 1], [1, 0]]), 0.2)[0] == pytest.approx([5 / 9, 4 / 9])


def step_by_step(steps, start):
    at = start
    for _ in range(200):
        at = (1 - RESTART) * (at @ steps) + RESTART * start
    return at


@given(arrays(float, (7, 6), elements=st.floats(0.001, 1)))
def test_the_walk_step_by_step_matches_the_closed_form(weights):
    rows = weights / weights.sum(axis=1, keepdims=True)
    steps, start = rows[:-1], rows[-1]
    assert start @ settled(steps, RESTART) == pytest.approx(step_by_step(steps, start), abs=1e-12)


def test_the_ranker_is_the_walk_on_the_catalogues_own_links():
    measures = STOCK.space.measures
    start = np.eye(len(measures))[[3, 40]].mean(axis=0)
    listing = RANKERS["random-walk"].rank(
        replace(NEW, done=frozenset({measures[3], measures[40]})), STOCK, 0
    )
    shares = step_by_step(links(STOCK), start)[STOCK.space.rows(listing.order)]
    assert (np.diff(shares) < 1e-12).all() and shares.sum() == pytest.approx(1)


def test_background_knowledge_links_descriptions_that_share_no_word():
    ideas = {"washing": {"shower", "tap", "bath", "boiler"}}
    assert enriched(["shower", "timer"], ideas) == {"shower": 1, "timer": 1} | dict.fromkeys(
        ("tap", "bath", "boiler"), 0.25
    )
    assert bm25(np.eye(2)) == pytest.approx(np.log(2) * np.eye(2))
    categories = np.array([measure.category for measure in STOCK.catalogue.measures])
    related = relatedness(STOCK.catalogue) - np.eye(len(categories))
    assert (categories[related.argmax(axis=1)] == categories).mean() > 0.5


def test_the_three_group_rules_pick_three_different_measures():
    """The first member asserts and does not yield, so has a say of 2, against 0.5."""
    likings = np.array([[5.0, 2, 3], [1, 5, 3.5]])
    firm = replace(NEW, traits={"assertiveness": 1, "cooperativeness": -1})
    mild = replace(NEW, traits={"assertiveness": 0, "cooperativeness": 1})
    assert group.average(likings, (firm, mild)) == pytest.approx([3, 3.5, 3.25])
    assert group.least_misery(likings, (firm, mild)) == pytest.approx([1, 2, 3])
    assert group.by_conflict_style(likings, (firm, mild)) == pytest.approx([4.2, 2.6, 3.1])


def test_rows_come_in_the_order_of_their_best_measures():
    by_category = rows.deal(list(STOCK.catalogue.by_id), STOCK.catalogue)
    (k1, k2, *_), (h1, h2, *_) = by_category["kitchen"], by_category["heating"]
    dealt = rows.deal([k2, h1, h2, k1], STOCK.catalogue)
    assert list(dealt.items()) == [("kitchen", [k2, k1]), ("heating", [h1, h2])]


@given(st.permutations("abcdefg"))
def test_the_rank_correlation_is_spearmans(order):
    expected = spearmanr(range(7), [order.index(each) for each in "abcdefg"]).statistic
    assert rows.rank_correlation(list("abcdefgz"), order) == pytest.approx(expected)
