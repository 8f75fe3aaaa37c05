"""The outcomes, descriptions and checks of the designs that know the person."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal, ttest_ind

from tests.support.studies import edited, population
from webshop.analysis.report.attrition import attrition
from webshop.analysis.report.behaviour import behaviour
from webshop.analysis.report.comparisons import compare
from webshop.analysis.report.fallbacks import fallbacks
from webshop.analysis.report.order import order_effect
from webshop.analysis.report.outcomes import outcomes_of
from webshop.analysis.report.sample import assigned
from webshop.analysis.report.sentences import about_baseline, about_fallbacks
from webshop.simulation.tables import simulated_tables


def study(name, households, effects=(), **assumed):
    design = edited(name)
    tables = simulated_tables(population(design, effects, households=households, **assumed))
    return tables, assigned(tables, design), design


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("serendipity", ["serendipity", "relevance", "unexpectedness"]),
        ("mood", ["felt_valence", "felt_arousal"]),
        ("personality", ["list_satisfaction_score", "diversity_rank"]),
    ],
)
def test_what_a_design_is_about_is_compared_first(name, first):
    assert [each.column for each in outcomes_of(edited(name))][: len(first)] == first


def test_an_intake_that_is_asked_once_is_described_and_not_compared():
    _, rows, design = study("personality", 6, drop_out=0)
    assert not {"intake_seconds", "mean_rating"} & {each.column for each in outcomes_of(design)}
    assert {arm: own.n for arm, own in behaviour(rows, design)["intake_seconds"].items()} == {
        "all arms": 6
    }


@pytest.mark.parametrize(
    ("name", "arm", "moves", "stays"),
    [
        ("serendipity", "walk", "relevance", "unexpectedness"),
        ("mood", "with-mood", "felt_valence", "felt_arousal"),
    ],
)
def test_an_effect_on_liking_moves_only_what_is_a_matter_of_liking(name, arm, moves, stays):
    plain, lifted = (study(name, 16, [f"{arm}:liking={size}"])[1] for size in (0, 2))
    gain = (lifted[moves] - plain[moves]).groupby(plain["arm"] == arm).mean()
    assert gain[True] > 0.1 and gain[False] == 0 and lifted[stays].equals(plain[stays])


def test_two_arms_on_ranks_are_mann_and_whitneys():
    shares = np.random.default_rng(1).binomial(5, [0.2, 0.3], (30, 2)) / 5
    rows = pd.DataFrame(shares, columns=["random", "walk"]).melt(var_name="arm")
    rows = rows.rename_axis("participant_id").reset_index()
    found = compare(rows, "value", edited("serendipity")).effects[0].by_ranks
    wins = (np.sign(shares[:, 1, None] - shares[:, 0]) + 1).sum() / 2
    assert (found.symbol, found.statistic) == ("U", wins)
    assert found.p == pytest.approx(kruskal(*shares.T).pvalue)


def test_the_effect_of_order_is_the_crossover_trials_whatever_the_arms_do():
    design, rng = edited("choices"), np.random.default_rng(1)
    arms, column = [arm.name for arm in design.arms], design.analysis.primary_outcome
    rows = pd.DataFrame(
        {"participant_id": n, "turn": turn, "arm": arms[(n + turn) % 2]}
        for n in range(200)
        for turn in (1, 2)
    )
    rows[column] = 3 * (rows["arm"] == arms[0]) - 0.4 * rows["turn"] + rng.normal(size=len(rows))
    change = np.diff(rows[column].to_numpy().reshape(-1, 2)).ravel()
    found = order_effect(rows.sample(frac=1, random_state=0), design)
    assert found.last_less_first.value == pytest.approx(change.mean())
    classic = ttest_ind(change[::2], -change[1::2]).statistic ** 2
    assert found.test.statistic == pytest.approx(classic, rel=0.01) and found.test.p < 0.01


def test_segments_says_who_came_back_and_how_far_each_order_is_from_the_baseline():
    tables, rows, design = study("segments", 40, drop_out=0.15)
    visits, people = attrition(tables, rows, design).second_visit, tables.participants
    assert visits.first_visit == people["n_read"].count() > visits.came_back == len(rows)
    orders = behaviour(rows, design)["like_baseline"]
    assert orders["baseline"].mean == pytest.approx(1) and orders["reading"].mean < 0.9
    assert "like_baseline" not in [each.column for each in outcomes_of(design)]
    assert "So “survey” showed all but the same order" in about_baseline(orders, design)


def test_the_report_says_which_rankers_fell_back():
    arms = ["by-answers"] * 2 + ["by-personality"] * 3
    rows = pd.DataFrame({"arm": arms, "people_source": ["learnt"] * 3 + ["fallback"] * 2})
    said = about_fallbacks(fallbacks(rows, edited("neighbours")))
    assert "“by-personality” fell back on the latent space's popularity for 2 of 3" in said
    assert "“by-answers” fell back" not in said


def test_the_level_that_personality_set_is_described_in_its_own_arm():
    def by_personality(design):
        design["arms"][2]["reranker"] = "rank-mix-by-personality"

    design = edited("personality", by_personality)
    rows = assigned(simulated_tables(population(design, households=6, drop_out=0)), design)
    [(arm, levels)] = behaviour(rows, design)["diversity_level"].items()
    assert (arm, levels.n) == ("high", 6) and 0 < levels.mean < 1 and levels.sd > 0
