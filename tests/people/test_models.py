"""What holds for every model of people, once it is learnt."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.people import population
from tests.people.population import CATALOGUE, MEASURES, TRAITS
from tests.support.tastes import with_tastes
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import starting_scale
from webshop.recommenders import RANKERS
from webshop.recommenders.learned import PERSON_LEARNERS, neighbours
from webshop.recommenders.listing import Asked, Profile, Said, Stock
from webshop.recommenders.people import NEEDS, People
from webshop.recommenders.teaching import teach

measure = st.sampled_from([*MEASURES, "gone"])
some = st.frozensets(measure)
said = st.builds(Said, st.just(Asked.READ), st.just(1), measure, st.integers(0, 1)) | st.builds(
    Said, st.just(Asked.MOOD), st.just(1), st.just("valence"), st.integers(1, 5)
)
profiles = st.builds(
    Profile,
    ability=st.just(0),
    skipped=some | some.map(frozenset(MEASURES).difference),
    home=st.just(CATALOGUE.reference_home),
    done=some,
    not_done=some,
    said=st.lists(said, max_size=20).map(tuple),
    traits=st.dictionaries(st.sampled_from(TRAITS), st.floats(-1, 1)),
)
ANSWERS, LEVELS = with_tastes(40, 6, unasked=0.2), np.random.default_rng(0).normal(size=(40, 3))


@pytest.fixture(scope="module")
def lessons():
    found = population.lessons_from(population.households(120, 0.3, seed=0))
    return found | {"mood": found["segment-popular"]}


@pytest.fixture(scope="module")
def stocks(lessons):
    """As trained, with a catalogue that has since shrunk, and with one that has grown."""
    stock, tiny = population.stock_from(lessons), Catalogue(CATALOGUE.measures[:2], CATALOGUE.homes)
    assert all(map(stock.people.has_learnt, NEEDS))
    renamed = People.unpack(stock.people.pack().replace(f'"{MEASURES[0]}"', '"gone"'))
    return (
        stock,
        Stock(tiny, starting_scale(tiny), people=stock.people),
        replace(stock, people=renamed),
    )


@settings(max_examples=25)
@given(profiles)
def test_a_learnt_ranker_keeps_the_contract(stocks, profile):
    for stock in stocks:
        for name in NEEDS:
            listing = RANKERS[name].rank(profile, stock, 3)
            assert sorted(listing.order) == sorted(stock.catalogue.by_id), name
            assert listing.highlighted == listing.on_offer(profile)[:3], name
            assert RANKERS[name].rank(replace(profile), replace(stock), 3) == listing, name


@pytest.mark.parametrize("learner", PERSON_LEARNERS.values(), ids=PERSON_LEARNERS)
@pytest.mark.parametrize(
    ("answers", "traits"),
    [
        (ANSWERS, LEVELS[:, :1]),
        (ANSWERS, LEVELS * 0),
        (ANSWERS, LEVELS * np.nan),
        (ANSWERS * np.nan, LEVELS),
        (np.ones_like(ANSWERS), LEVELS),
        (ANSWERS[:1], LEVELS[:1]),
    ],
    ids=["one trait", "all alike", "no traits", "no answers", "all yes", "one person"],
)
def test_any_table_gives_anyone_the_same_scores_alone_or_in_company(learner, answers, traits):
    model, own = learner.fit(answers, traits), LEVELS[:, : traits.shape[1]]
    scores = model.scores(ANSWERS, own)
    assert scores.shape == ANSWERS.shape and np.isfinite(scores).all()
    assert model.scores(ANSWERS[7:8], own[7:8])[0] == pytest.approx(scores[7])


@settings(max_examples=30)
@given(st.integers(1, 900), st.integers(1, 4))
def test_no_neighbour_is_a_group_of_fewer_than_five(people, traits):
    levels = np.random.default_rng(people).standard_cauchy((people, traits)).round()
    sizes = neighbours.BY_TRAITS.fit(np.ones((people, 1)), levels).asked[:, 0]
    assert (sizes.min() >= 5 and sizes.sum() == people) if people >= 5 else not sizes.any()


def test_a_ranker_is_learnt_from_exactly_the_households_that_it_needs(lessons):
    lesson, needed = lessons["most-opened"], NEEDS["most-opened"].households
    teaching = np.flatnonzero((lesson.liked == 1).any(axis=1))
    for count in (needed - 1, needed):
        few = type(lesson)(*(part[teaching[:count]] for part in lesson))
        people = teach({"most-opened": few}, MEASURES, ())
        assert people.has_learnt("most-opened") == (count == needed)


def test_a_page_ranks_with_numpy_alone(stocks):
    script = (
        "import sys\n"
        "from webshop.catalogue import builtin_catalogue, scale\n"
        "from webshop.recommenders import RANKERS, listing, people\n"
        "measures, learnt = builtin_catalogue(), people.People.unpack(sys.stdin.read())\n"
        "stock = listing.Stock(measures, scale.starting_scale(measures), people=learnt)\n"
        "for name in people.NEEDS:\n"
        "    RANKERS[name].rank(listing.Profile(0, set(), measures.reference_home), stock, 3)\n"
        "assert not {'scipy', 'pandas', 'implicit'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script], input=stocks[0].people.pack().encode(), check=True
    )


@pytest.mark.slow
@pytest.mark.parametrize("traits_matter", [0.3, 0])
def test_traits_help_where_tastes_depend_on_them_and_nowhere_else(traits_matter):
    sites = [population.one_site(seed, traits_matter, [1000])[1000] for seed in range(101, 109)]
    for with_traits, without in (("hybrid", "bpr"), ("personality-neighbours", "most-opened")):
        lead, margin = population.lead(sites, with_traits, without)
        assert (lead > margin) == bool(traits_matter), (with_traits, lead, margin)
    lead, margin = population.lead(sites, "bpr", "most-opened")
    assert lead > margin
