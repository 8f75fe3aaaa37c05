"""Each method against a small example that is worked out in its comments."""

from dataclasses import replace
from math import exp, log

import numpy as np
import pytest

from tests.people.population import CATALOGUE, MEASURES, SCALE
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import starting_scale
from webshop.recommenders import RANKERS, rows
from webshop.recommenders.learned import bpr, neighbours, segments
from webshop.recommenders.listing import Asked, Profile, Said, Stock
from webshop.recommenders.people import People
from webshop.recommenders.teaching import Lesson, teach

NAN = np.nan
NEW, UNTAUGHT = Profile(0.0, frozenset(), CATALOGUE.reference_home), Stock(CATALOGUE, SCALE)
NO_PRIOR = {"prior_people": 1e-9}


def table(*lines):
    return np.array(lines, float)


def order(ranker, stock=UNTAUGHT, **known):
    return RANKERS[ranker].rank(replace(NEW, **known), stock, 0).order


def feeling(valence, arousal):
    return Said(Asked.MOOD, 1, "valence", valence), Said(Asked.MOOD, 1, "arousal", arousal)


def test_a_segment_is_the_side_of_both_medians():
    # Five people in each corner. The medians are 4 and 15, and 1, 2, 3 and 4 of the five say yes.
    corners = table([1, 10], [1, 20], [7, 10], [7, 20])
    answers = np.concatenate([np.arange(5) < yeses for yeses in (1, 2, 3, 4)])[:, None] * 1.0
    model = segments.LEARNER.fit(answers, corners.repeat(5, axis=0), NO_PRIOR)
    people = table([4, 15], [0, 16], [5, 0], [9, 99], [NAN, 99])
    assert model.scores(answers[:5], people)[:, 0] == pytest.approx([0.2, 0.4, 0.6, 0.8, 0.5])
    # With five people at the overall half added: (1 + 2.5) / 10.
    shrunk = segments.LEARNER.fit(answers, corners.repeat(5, axis=0), {"prior_people": 5})
    assert shrunk.scores(answers[:1], corners[:1])[0, 0] == pytest.approx(0.35)


def test_a_segment_moves_whole_rows_by_their_best_measure_on_offer():
    (a1, a2, *_), (b1, b2, *_), *_ = rows.deal(list(MEASURES), CATALOGUE).values()
    overall = table(0.4, 0.3, 0.2, 0.1)
    shares = table([0.4, 0.3, 0.2, 0.1], [0.2, 0.3, 0.1, 0.5])  # low, then high
    model = segments.Segments(overall, table(0), shares)
    people = People((a1, a2, b1, b2), ("t",), {}, {"most-opened": model, "segment-popular": model})
    four = Catalogue(tuple(CATALOGUE.by_id[m] for m in people.measures), CATALOGUE.homes)
    stock = Stock(four, starting_scale(four), people=people)

    def shown(level, **known):
        return order("segment-popular", stock, traits={"t": level}, **known)

    assert shown(-1) == [a1, a2, b1, b2]
    assert shown(1) == [b1, b2, a1, a2]  # b2 lifts its row, and stays behind b1
    assert shown(1, skipped=frozenset([b2])) == [a1, a2, b1, b2]


def test_bpr_places_a_person_where_the_pull_of_the_pair_meets_the_penalty():
    # q = 1 and -1, so the loss is -log sigmoid(2p) + penalty p^2 / 2, least where
    # 2 sigmoid(-2p) = penalty p. With a penalty of 1 / ln 3 that is p = ln 3 / 2.
    model = bpr.Bpr(np.zeros(3), table([1], [-1], [3]), table(), table(), 1 / log(3))
    [scores] = model.scores(table([1, 0, NAN]), table([]))
    assert scores == pytest.approx(log(3) / 2 * table(1, -1, 3), rel=0.005)


def test_bpr_learns_the_log_odds_that_one_item_is_preferred():
    # Three in four prefer the first, so sigmoid(its lead) = 3/4. The vectors are penalised away.
    answers = table([1, 0], [1, 0], [1, 0], [0, 1]).repeat(200, axis=0)
    model = bpr.PLAIN.fit(answers, answers[:, :0], {"regularisation": 100})
    assert model.bias[0] - model.bias[1] == pytest.approx(log(3), abs=0.02)


def test_the_hybrid_adds_the_vector_of_each_traits_side():
    low, high = table([1, 0], [0, 3]), table([-1, 2], [2, 2])
    model = bpr.Bpr(np.zeros(2), table([1, 0], [2, -1]), table(0, 0), np.vstack([low, high]), 1.0)
    # High then low: (-1, 2) + (0, 3) = (-1, 5). Low then high: (1, 0) + (2, 2) = (3, 2).
    scores = model.scores(np.zeros((2, 2)), table([0.5, -0.5], [0, 1]))
    assert scores.tolist() == [[-1, -7], [3, 4]]


def test_the_hybrid_adds_the_persons_own_vector_to_those():
    # The trait gives y = ln 3 / 4. Then 2 sigmoid(-2(p + y)) = penalty p at p = y, if the
    # penalty is 2 / ln 3.
    model = bpr.Bpr(np.zeros(2), table([1], [-1]), table(0), table([0], [log(3) / 4]), 2 / log(3))
    assert model.scores(table([1, 0]), table([1]))[0, 0] == pytest.approx(log(3) / 2, rel=0.005)


def test_neighbours_count_by_nearness_whether_in_traits_or_in_answers():
    # Two groups of five, 2 SDs apart: the far one weighs exp(-2^2 / 2). One and four say yes.
    side, liked = np.repeat([0.0, 1.0], 5), table(1, 0, 0, 0, 0, 1, 1, 1, 1, 0)
    far = exp(-2)
    expected = [(4 + far) / (5 + 5 * far), (1 + 4 * far) / (5 + 5 * far), 0.5]
    people = table([1], [0], [NAN])
    by_traits = neighbours.BY_TRAITS.fit(liked[:, None], side[:, None], NO_PRIOR)
    assert by_traits.scores(people, people)[:, 0] == pytest.approx(expected)
    by_answers = neighbours.BY_ANSWERS.fit(np.column_stack([side, side, liked]), None, NO_PRIOR)
    scores = by_answers.scores(np.hstack([people, np.full((3, 2), NAN)]), None)
    assert scores[:, 2] == pytest.approx(expected)


def test_until_it_is_learnt_a_low_or_tired_mood_only_brings_less_effort_forward():
    def installers_place(*mood):
        ranked = order("mood", said=feeling(*mood))
        return sum(n for n, m in enumerate(ranked) if CATALOGUE.by_id[m].effort == "installer")

    assert order("mood", said=feeling(3, 3)) == order("mood", said=feeling(5, 5)) == order("tastes")
    assert installers_place(1, 1) > installers_place(1, 3) == installers_place(3, 1)
    assert installers_place(3, 1) > installers_place(3, 3)


def test_a_learnt_mood_lifts_what_was_liked_in_that_mood():
    # All who were glad liked the last measure and no one else did, so it moves by about
    # 2.5 x (1 - 1/2) SD either way, and the others stay.
    *others, last = order("tastes")
    glad = np.repeat([0.0, 1.0], 100)
    liked = np.column_stack([glad, np.ones((200, len(others)))])
    lesson = Lesson(liked, np.column_stack([2 * glad - 1] * 2))
    stock = Stock(CATALOGUE, SCALE, people=teach({"mood": lesson}, (last, *others), ()))
    assert order("mood", stock, said=feeling(1, 1))[-1] == last
    assert order("mood", stock, said=feeling(5, 5)).index(last) < 10


def test_with_nothing_learnt_what_was_opened_still_moves_the_list():
    usual = order("bpr")
    read = (Said(Asked.READ, 1, usual[40], 1),)
    assert order("bpr", said=read) == order("hybrid", said=read)
    assert order("bpr", said=read).index(usual[40]) < 10
    assert order("most-opened") == order("personality-neighbours") == order("most-popular")
