"""The tests of moderation and of ratings over time find what is there, and seldom what is not."""

import numpy as np
import pandas as pd
import pytest

from tests.support.ratings import fitted, ratings
from tests.support.studies import PLAUSIBLE, edited, page_of, population, with_traits
from webshop.analysis.report.moderation import moderations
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
