"""One contract for every ranker, reranker and intake."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webshop.catalogue import Catalogue, builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.designs.steps import Preferences
from webshop.models.judgements import Reply
from webshop.recommenders import INTAKES, RANKERS, RERANKERS
from webshop.recommenders.attributes import ATTRIBUTES
from webshop.recommenders.listing import Asked, Profile, Said, Stock
from webshop.simulation.tastes import Tastes

CATALOGUE = builtin_catalogue()
SCALE = starting_scale(CATALOGUE)
STOCK, HOME = Stock(CATALOGUE, SCALE), CATALOGUE.reference_home
EVERYTHING = frozenset(SCALE.difficulty)
NEW = Profile(0.0, frozenset(), HOME)
measure = st.sampled_from(sorted(EVERYTHING))
some = st.frozensets(measure)
page = st.integers(1, 4)
said = st.one_of(
    st.builds(Said, st.just(Asked.WEIGHT), page, st.sampled_from(ATTRIBUTES), st.integers(0, 3)),
    st.builds(Said, st.just(Asked.PICK), page, measure, st.integers(0, 1)),
    st.builds(Said, st.just(Asked.RATING), page, measure, st.none() | st.integers(1, 5)),
)
profiles = st.builds(
    Profile,
    ability=st.floats(-9, 9),
    skipped=some | some.map(EVERYTHING.difference),
    home=st.just(HOME),
    not_done=some,
    done=some,
    said=st.lists(said, max_size=12).map(tuple),
    seed=st.tuples(st.integers(0, 2**63)),
    offered=some.map(sorted).map(tuple),
    opened=some,
    chosen=some,
)
every_ranker = pytest.mark.parametrize("ranker", RANKERS.values(), ids=RANKERS)


@given(profiles)
def test_each_lists_everything_recommends_nothing_skipped_and_repeats_itself(profile):
    afresh = Stock(CATALOGUE, SCALE)
    for name, ranker in RANKERS.items():
        listing = ranker.rank(profile, STOCK, 3)
        assert sorted(listing.order) == sorted(EVERYTHING), name
        onward = [m for m in listing.order[listing.opens_at :] if m not in profile.skipped]
        assert listing.highlighted == onward[:3], name
        assert len(listing.highlighted) == min(3, len(EVERYTHING - profile.skipped)), name
        assert sorted(listing.on_offer(profile)) == sorted(EVERYTHING - profile.skipped), name
        assert ranker.rank(replace(profile), afresh, 3) == listing, name


@every_ranker
def test_a_new_household_gets_a_list_and_one_with_nothing_left_gets_none(ranker):
    assert len(ranker.rank(NEW, STOCK, 3).highlighted) == 3
    spent = replace(NEW, skipped=EVERYTHING, done=EVERYTHING)
    listing = ranker.rank(spent, STOCK, 3)
    assert listing.highlighted == listing.on_offer(spent) == []


@every_ranker
@pytest.mark.parametrize("size", [1, 2])
def test_it_copes_with_a_tiny_catalogue_that_lacks_what_was_rated(ranker, size):
    tiny = Catalogue(CATALOGUE.measures[:size], CATALOGUE.homes)
    earlier = (Said(Asked.RATING, 1, "gone", 5), Said(Asked.PICK, 1, "gone", 1))
    listing = ranker.rank(replace(NEW, said=earlier), Stock(tiny, starting_scale(tiny)), 3)
    assert sorted(listing.highlighted) == sorted(tiny.by_id)


def test_another_seed_shuffles_otherwise():
    orders = {
        tuple(RANKERS["shuffled"].rank(replace(NEW, seed=(n,)), STOCK, 0).order) for n in (1, 2)
    }
    assert len(orders) == 2


@pytest.mark.parametrize("reranker", RERANKERS.values(), ids=RERANKERS)
@given(st.lists(measure, unique=True), st.integers(1, 20), st.floats(0, 1))
def test_a_reranker_picks_so_many_from_what_is_on_offer(reranker, offered, length, level):
    picked = reranker.pick(offered, STOCK.space, length, level)
    assert len(set(picked)) == len(picked) == min(length, len(offered))
    assert set(picked) <= set(offered)
    assert reranker.pick(offered, STOCK.space, length, 0) == offered[:length]


@pytest.mark.parametrize("intake", INTAKES.values(), ids=INTAKES)
@settings(max_examples=15)
@given(some | some.map(EVERYTHING.difference), st.integers(0, 99))
def test_an_intake_ends_and_asks_about_nothing_skipped(intake, skipped, seed):
    rng, profile = np.random.default_rng(seed), replace(NEW, skipped=skipped, seed=(seed,))
    tastes, numbers = Tastes(CATALOGUE, rng), []
    while asked := intake.next_page(profile, STOCK, Preferences()):
        assert asked == intake.next_page(profile, STOCK, Preferences())
        assert asked.subjects and skipped.isdisjoint(asked.subjects)
        numbers.append(asked.number)
        assert len(numbers) <= 30
        profile = profile.having_said(Reply(asked, tastes.reply(asked, rng)).said)
    assert numbers == list(range(1, len(numbers) + 1))


@given(profiles)
def test_tailoring_highlights_the_same_measures_in_both_directions(profile):
    up = RANKERS["tailored-easiest-first"].rank(profile, STOCK, 3)
    down = RANKERS["tailored-hardest-first"].rank(profile, STOCK, 3)
    assert (up.order, up.highlighted) == (down.order[::-1], down.highlighted[::-1])


def test_tailoring_without_highlights_still_opens_at_the_households_place():
    listing = RANKERS["tailored-easiest-first"].rank(replace(NEW, ability=2), STOCK, 0)
    assert listing.highlighted == []
    assert SCALE.difficulty[listing.order[listing.opens_at]] == pytest.approx(2, abs=0.15)
