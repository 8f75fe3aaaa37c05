"""Where members take part together, each household counts once."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from tests.support.members import SATISFIED, TOGETHER, members
from tests.support.studies import population
from webshop.analysis.report.attrition import attrition
from webshop.analysis.report.comparisons import compare
from webshop.analysis.report.follow_up import carried_out
from webshop.analysis.report.implementation import implementation
from webshop.analysis.report.moderation import moderations
from webshop.analysis.report.outcomes import outcomes_of
from webshop.analysis.report.sample import assigned, included
from webshop.analysis.report.structure import model_table
from webshop.simulation.planning import pool
from webshop.simulation.respondent import Respondent
from webshop.simulation.tables import simulated_tables, tables_of
from webshop.simulation.unstored import UnstoredStudy


@pytest.fixture(scope="module")
def tables():
    return simulated_tables(population(TOGETHER, households=24, drop_out=0.1))


def twice(rows):
    return pd.concat(
        [rows, rows.assign(participant_id=rows["participant_id"] + 1000)], ignore_index=True
    )


def test_a_pair_of_arms_is_welchs_test_of_the_households_means():
    rows = members(1)
    rows.loc[::7, SATISFIED] = np.nan
    means = rows.groupby(["arm", "household_id"])[SATISFIED].mean().dropna()
    found = compare(rows, SATISFIED, TOGETHER)
    welch = ttest_ind(means["least-misery"], means["average"], equal_var=False)
    assert found.effects[0].differences[0].estimate.p == pytest.approx(welch.pvalue)
    assert [arm.n for arm in found.arms] == [len(means[arm.name]) for arm in found.arms]


def test_members_who_only_repeat_each_other_add_no_certainty():
    def errors(rows):
        done = carried_out(rows, TOGETHER)
        ways = [done.assigned, done.respondents, done.weighted.comparison]
        effects = [each.effects[0] for each in (*ways, *moderations(rows, TOGETHER).values())]
        choices = rows[["participant_id"]].assign(
            round=1,
            measure_id="m",
            status="",
            difficulty=rows[SATISFIED],
            implemented=rows["answered"],
        )
        odds = implementation(rows, choices, TOGETHER).difficulty
        return [odds.se, done.bounds[0].most.se, *(e.differences[0].estimate.se for e in effects)]

    assert errors(twice(members(2))) == pytest.approx(errors(members(2)), rel=0.01)


def test_weights_for_non_response_do_not_favour_large_households():
    rows = members(3, 600)
    size = rows.groupby("household_id")["arm"].transform("size")
    rows["done_per_household"] = size * rows["answered"]
    means = [arm.mean.value for arm in carried_out(rows, TOGETHER).weighted.comparison.arms]
    assert np.mean(means) == pytest.approx(rows.groupby("household_id").size().mean(), abs=0.08)


def test_the_flow_counts_people_and_households(tables):
    people = tables.participants.copy()
    people.loc[people["arm"].first_valid_index(), ["excluded", "exclusion_reason"]] = 1, "test"
    rows = assigned(replace(tables, participants=people), TOGETHER)
    flow, kept = attrition(tables, rows, TOGETHER), included(rows)
    assert (flow.consented, flow.households.consented) == (len(people), 24) and len(people) > 30
    assert flow.households.by_arm.loc["analysed"].sum() == kept["household_id"].nunique()
    assert sum(size * n for size, n in flow.households.sizes.items()) == flow.analysed == len(kept)
    firsts = model_table(kept, TOGETHER)
    assert list(firsts["participant_id"]) == list(
        kept.groupby("household_id")["participant_id"].min()
    )


def test_the_planning_pool_has_each_households_mean(monkeypatch):
    monkeypatch.setattr(pool, "BATCH", 6)
    study = UnstoredStudy(population(TOGETHER, drop_out=0))
    made = pool.Pool(study)
    made.grow(6, lambda: None)
    values, given = made.in_every_arm(np.arange(6))
    assert not any(each.counts for each in outcomes_of(TOGETHER))
    homes = [tables_of(study.household(n, ["average"]), study).participants for n in range(1, 7)]
    assert max(map(len, homes)) > 1
    assert values[given == 0, 0, 0] == pytest.approx([each[SATISFIED].mean() for each in homes])


def test_consistency_makes_simulated_members_alike():
    people, scale = population(TOGETHER, careless=0, consistency=0.9), TOGETHER.scales[-1]
    homes = [[first := Respondent(people, n), *first.housemates()][:2] for n in range(80)]
    scores = [[scale.score(m.rate(scale, TOGETHER.arms[0])) for m in h] for h in homes if h[1:]]
    assert np.corrcoef(np.transpose(scores))[0, 1] > 0.5
