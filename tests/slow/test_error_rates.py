"""The tests of moderation, ratings over time, members and order seldom find what is not there."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from tests.support.members import SATISFIED, TOGETHER, members
from tests.support.ratings import fitted, ratings
from tests.support.studies import PLAUSIBLE, edited, page_of, population, with_traits
from webshop.analysis.report.comparisons import compare
from webshop.analysis.report.follow_up import carried_out
from webshop.analysis.report.moderation import moderations
from webshop.analysis.report.order import order_effect
from webshop.analysis.report.variables import moderators
from webshop.simulation.respondent import LOADING, Respondent
from webshop.simulation.tables import simulated_tables

pytestmark = pytest.mark.slow
BETWEEN, WITHIN = edited("elicitation"), edited("challenge", with_traits)


def studies(design, effects, count, size):
    """The simulator's households, asked only for the moderators and the primary outcome."""
    people = population(design, effects, careless=0)
    scales = {f"{scale.name}_score": scale for scale in design.scales}
    offered, outcome = list(people.stock.scale.difficulty)[:40], design.analysis.primary_outcome

    def score(person, column, arm):
        if column == "n_chosen":
            return len(person.choose(offered, arm))
        return scales[column].score(person.rate(scales[column], arm))

    def rows(number):
        person = Respondent(people, number)
        own = {f"{name}_score": score(person, f"{name}_score", None) for name in moderators(design)}
        for arm in design.arms if design.for_each_arm else [design.arms[number % len(design.arms)]]:
            yield own | {
                "participant_id": number,
                "arm": arm.name,
                outcome: score(person, outcome, arm),
            }

    for first in range(0, count * size, size):
        table = pd.DataFrame(row for number in range(first, first + size) for row in rows(number))
        yield list(moderations(table, design).values())


def test_the_report_finds_that_experts_prefer_explicit():
    effects = PLAUSIBLE["elicitation"]
    page = page_of(simulated_tables(population(BETWEEN, effects, households=1000)), BETWEEN)
    assert "system satisfaction rose for “explicit”" in page.select_one("#moderation .plain").text
    assert "the more “explicit” raised system satisfaction" in page.select_one("#model .plain").text


def test_the_slope_is_the_simulated_one_less_what_the_statements_miss():
    [[found]] = studies(BETWEEN, ["explicit_x_knowledge:system_satisfaction=0.5"], 1, 15_000)
    reliability = 4 * LOADING**2 / (1 + 3 * LOADING**2)
    expected = 0.5 * LOADING * 7 / 5 * reliability**0.5  # 7 points cover 5 SDs
    slopes = [line.slope.value for line in found.lines]
    print(f"slopes {np.round(slopes, 3)}, expected {expected:.3f}")
    assert slopes == pytest.approx([0, 0, expected, 0, 0], abs=0.06)


@pytest.mark.parametrize(
    ("design", "effect", "count", "size"),
    [
        (BETWEEN, "knowledge:system_satisfaction=0.4", 1200, 150),
        (WITHIN, "scored:chosen=0.4", 400, 60),
    ],
    ids=["between", "within"],
)
def test_without_moderation_about_one_study_in_twenty_finds_it(design, effect, count, size):
    found = list(studies(design, [effect], count, size))
    alone = np.mean([[each.effects[0].test.p < 0.05 for each in study] for study in found])
    family = np.mean([any(each.corrected["arm"] < 0.05 for each in study) for study in found])
    print(f"{alone:.1%} of the tests, and {family:.1%} of the studies after Holm's correction")
    assert [alone, family] == pytest.approx([0.05, 0.05], abs=0.03)


@pytest.mark.parametrize("apart", [0.5, 0])
def test_ratings_that_do_not_fade_seldom_seem_to(apart):
    """With measures all alike, only luck makes one high-rated."""
    found = [fitted(ratings(seed, apart=apart)) for seed in range(400)]
    tests = [(each.slope.estimates["time"], each.by_standing.estimates["gap"]) for each in found]
    rates = np.mean([[estimate.p < 0.05 for estimate in pair] for pair in tests], axis=0)
    print(f"time {rates[0]:.1%}, high against low {rates[1]:.1%}")
    assert rates == pytest.approx([0.05, 0.05], abs=0.03)


def false_positives(count, tests):
    rates = (pd.DataFrame(tests(seed) for seed in range(count)) < 0.05).mean()
    print(", ".join(f"{name} {rate:.1%}" for name, rate in rates.items()))
    return rates


def test_members_who_answer_alike_seldom_make_the_arms_seem_to_differ():
    def tests(seed):
        rows = members(seed)
        apart = rows.assign(household_id=rows["participant_id"])
        score, count = (compare(rows, c, TOGETHER).effects[0] for c in (SATISFIED, "n_chosen"))
        return {
            "score": score.test.p,
            "ranks": score.by_ranks.p,
            "count": count.test.p,
            "as if independent": compare(apart, SATISFIED, TOGETHER).effects[0].test.p,
        }

    rates = false_positives(800, tests)
    assert rates.pop("as if independent") > 0.12
    assert list(rates) == pytest.approx([0.05] * 3, abs=0.02)


def test_nor_do_they_in_the_follow_up_or_with_a_moderator():
    def tests(seed):
        done = carried_out(rows := members(seed), TOGETHER)
        ways = {"assigned": done.assigned, "respondents": done.respondents}
        ways |= {"weighted": done.weighted.comparison, **moderations(rows, TOGETHER)}
        return {name: way.effects[0].test.p for name, way in ways.items()}

    assert list(false_positives(150, tests)) == pytest.approx([0.05] * 5, abs=0.05)


def test_an_effect_of_the_arms_seldom_passes_for_one_of_order():
    design = edited("personality")
    arms, orders = [arm.name for arm in design.arms], list(permutations(range(3)))

    def tests(seed):
        rng = np.random.default_rng(seed)
        given = np.array(orders)[rng.integers(len(orders), size=60)]
        values = 0.8 * given + rng.normal(size=(60, 1)) + rng.normal(size=given.shape)
        rows = {"participant_id": np.arange(60).repeat(3), "turn": np.tile([1, 2, 3], 60)}
        rows |= {"arm": np.take(arms, given.ravel()), "list_satisfaction_score": values.ravel()}
        return {"order": order_effect(pd.DataFrame(rows), design).test.p}

    assert false_positives(1000, tests)["order"] == pytest.approx(0.05, abs=0.02)
