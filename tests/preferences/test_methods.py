"""Each method on an example worked by hand, and on simulated households with known tastes."""

from dataclasses import replace
from itertools import pairwise
from math import exp
from statistics import fmean

import numpy as np
import pytest

from benchmarks.preferences import LEVELS, STOCK, household, measure_all, through
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import starting_scale
from webshop.recommenders import RANKERS, rating_help
from webshop.recommenders.attributes import ATTRIBUTES, attribute_values
from webshop.recommenders.diversity import diversity_of, far_apart
from webshop.recommenders.learned.factors import Factors
from webshop.recommenders.listing import Asked, Profile, Said, Stock, best_first
from webshop.recommenders.space import Space
from webshop.recommenders.taste import liking, vector
from webshop.recommenders.utility import inferred_weights

NEW = Profile(0.0, frozenset(), STOCK.catalogue.reference_home)
LINE = Space(tuple("abcde"), Factors(np.zeros(5), np.array([[0.0], [0.1], [0.4], [0.7], [0.8]])))


@pytest.fixture(scope="module")
def means():
    return {name: fmean(values) for name, values in measure_all(150).items()}


def weighing(**weights):
    return replace(NEW, said=tuple(Said(Asked.WEIGHT, 1, *each) for each in weights.items()))


def test_each_choice_brings_the_list_closer(means):
    closeness = [means[f"After {made} choices"] for made in range(11)]
    assert all(later > earlier for earlier, later in pairwise(closeness))
    assert min(closeness[-1], means["After 15 ratings"]) > means["Most popular"] + 0.5


@pytest.mark.parametrize("length", [5, 10])
def test_diversity_rises_with_each_level(means, length):
    low, medium, high = (means[f"Diversity of {length} at {level:g}"] for level in LEVELS)
    assert low + 0.05 < medium < high - 0.05


def test_weights_help_whether_set_or_inferred(means):
    assert means["Weights set"] > means["Weights equal"] + 0.1
    third = "Third batch, weights equal,"
    assert means[f"{third} inferred-utility"] > means[f"{third} utility"] + 0.05


def test_utility_is_the_sum_of_weight_times_value():
    three = tuple(
        STOCK.catalogue.by_id[m] for m in ("short-showers", "led-bulbs", "roof-insulation")
    )
    small = Catalogue(three, STOCK.catalogue.homes)
    stock = Stock(small, starting_scale(small))
    effort, comfort = attribute_values(small, NEW.home).T[3:5].tolist()
    assert (effort, comfort) == ([2 / 3, 1, 0], [0, 0.5, 1])

    def order(**weights):
        return RANKERS["utility"].rank(weighing(**weights), stock, 0).order

    # 3 x effort + comfort is 2, 3.5 and 1; effort + 3 x comfort is 0.67, 2.5 and 3.
    assert order(effort=3, comfort=1) == ["led-bulbs", "short-showers", "roof-insulation"]
    assert order(effort=1, comfort=3) == ["roof-insulation", "led-bulbs", "short-showers"]
    # The roof is 0.5 over the mean comfort and 5/9 under the mean effort, and adding counts 3.
    picky = replace(weighing(effort=1, comfort=1), offered=tuple(small.by_id), chosen={three[2].id})
    weights = dict(zip(ATTRIBUTES, inferred_weights(picky, stock), strict=True))
    assert weights["comfort"] / weights["effort"] == pytest.approx(exp(3 * (0.5 + 5 / 9)))
    assert weights["saving"] == 0


def test_the_greedy_pick_takes_the_best_and_then_the_furthest():
    assert far_apart(list("badce"), LINE, 2) == ["b", "e"]
    assert far_apart(list("badce"), LINE, 3) == ["b", "c", "e"]
    assert diversity_of(["a", "e"], LINE) == pytest.approx(0.8 / 0.44)


@pytest.mark.parametrize(("picked", "sign"), [("e", 1), ("a", -1)])
def test_a_choice_moves_the_vector_toward_the_pick(picked, sign):
    said = tuple(Said(Asked.PICK, 1, each, int(each == picked)) for each in "ae")
    # Each is 0.4 from their mean: a gradient of 2 x 0.4, over a precision of 1 + 4 x 0.16.
    assert vector(replace(NEW, said=said), LINE) == pytest.approx([sign * 0.8 / 1.64])


def test_the_least_liked_are_dropped_from_later_sets():
    profiles = through("choices", *household(3))
    sets = profiles[-1].pages(Asked.PICK)
    picks = [measure for each in sets for measure in each if each[measure]]
    assert [len(each) for each in sets] == [10] * 10 and len(set(picks)) == 10
    gone = profiles[-2].skipped | set(picks[:-1])
    left = [m for m in best_first(liking(profiles[-2], STOCK.space)) if m not in gone]
    assert set(sets[-1]) <= set(left[:20])


def test_an_exemplar_is_the_nearest_with_that_rating_and_tags_follow_the_ratings():
    given = {"cavity-wall": 1, "lights-off": 1, "kettle": 3, "short-showers": 5}
    said = tuple(Said(Asked.RATING, n, *each) for n, each in enumerate(given.items(), 1))
    profile = replace(NEW, said=said)
    shown = rating_help.exemplars("floor-insulation", profile, STOCK, hidden=["kettle"])
    assert shown == {1: "cavity-wall", 5: "short-showers"}
    assert rating_help.tags("basin-wash", NEW, STOCK)[:2] == ["Costs nothing", "Less comfort"]
    assert rating_help.tags("basin-wash", profile, STOCK)[:2] == ["Less comfort", "Hot water"]
