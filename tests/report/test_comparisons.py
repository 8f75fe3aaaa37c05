"""The report's tests reduce to the textbook ones."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from patsy import dmatrices
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.multivariate import test_mvmean as hotelling
from statsmodels.stats.oneway import anova_oneway

from tests.support.programs import shared
from webshop.analysis.report.comparisons import compare
from webshop.analysis.report.counts import negative_binomial
from webshop.analysis.report.estimates import holm
from webshop.analysis.report.follow_up import carried_out
from webshop.analysis.report.no_result import NoResult
from webshop.analysis.report.terms import terms_of
from webshop.analysis.report.variables import dummies
from webshop.designs import BUILTIN, read_design
from webshop.designs.procedure import Assignment

FACTORIAL = read_design(BUILTIN["tailoring"])


def one_way(arms, within=False):
    plain = tuple(replace(arm, factors={}) for arm in FACTORIAL.arms[:arms])
    return replace(FACTORIAL, arms=plain, assignment=Assignment(within_subjects=within))


def rows_of(design, groups):
    within = design.assignment.within_subjects
    frames = [
        pd.DataFrame(
            {"participant_id": np.arange(len(y)) + 10**6 * n * (not within), "y": y}
        ).assign(arm=arm.name)
        for n, (arm, y) in enumerate(zip(design.arms, groups, strict=True))
    ]
    return pd.concat(frames, ignore_index=True)


def effect(design, groups, **options):
    return compare(rows_of(design, groups), "y", design, **options).effects[0]


@settings(max_examples=15)
@given(st.integers(0, 999), st.lists(st.integers(5, 40), min_size=2, max_size=4))
def test_between_subjects_it_is_welchs_test(seed, sizes):
    rng = np.random.default_rng(seed)
    groups = [rng.normal(n / 3, 1 + n, size) for n, size in enumerate(sizes)]
    found, welch = effect(one_way(len(sizes)), groups), anova_oneway(groups, use_var="unequal")
    assert (found.test.statistic, found.test.p) == pytest.approx((welch.statistic, welch.pvalue))
    pair, t = found.differences[0].estimate, stats.ttest_ind(groups[1], groups[0], equal_var=False)
    assert (pair.low, pair.high, pair.p) == pytest.approx((*t.confidence_interval(), t.pvalue))
    assert found.by_ranks.p == pytest.approx(stats.kruskal(*groups).pvalue)


@pytest.mark.parametrize("arms", [2, 4])
def test_within_subjects_it_is_hotellings_test_on_those_who_saw_every_arm(arms):
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(30, 1)) * 3 + rng.normal(size=(30, arms)) + np.arange(arms) / 4
    left_early = [np.append(scores[:, 0], 99), *scores.T[1:]]
    found = effect(one_way(arms, within=True), left_early)
    paired = stats.ttest_rel(scores[:, 1], scores[:, 0])
    expected = hotelling(np.diff(scores)) if arms > 2 else paired
    assert found.test.p == pytest.approx(expected.pvalue)
    assert found.differences[0].estimate.p == pytest.approx(paired.pvalue)


def test_a_factorial_has_main_effects_an_interaction_and_simple_effects():
    rng = np.random.default_rng(2)
    rows = rows_of(FACTORIAL, [rng.normal(mean, 1, 25) for mean in (0, 1, 2, 5)])
    rows = rows.assign(
        t=rows["arm"].str.startswith("tailored") - 0.5, d=rows["arm"].str.contains("desc") - 0.5
    )
    regression, effects = ols("y ~ t * d", rows).fit(), compare(rows, "y", FACTORIAL).effects
    assert [each.term.name for each in effects] == ["tailoring", "order", "tailoring × order"]
    assert [e.differences[0].estimate.value for e in effects] == pytest.approx(
        regression.params[1:].tolist()
    )
    assert [e.test.statistic for e in effects] == pytest.approx(
        (regression.tvalues[1:] ** 2).tolist()
    )
    d = effects[0].differences[0].d.value
    assert d == pytest.approx(regression.params["t"] / regression.scale**0.5)
    means = rows.groupby("arm")["y"].mean()
    assert effects[2].simple[1].contrast.label == "tailored vs untailored at descending"
    assert effects[2].simple[1].estimate.value == pytest.approx(
        means["tailored-descending"] - means["untailored-descending"]
    )


def test_holms_correction():
    p = [0.04, 0.001, 0.3, 0.011, 0.01, 0.9, 0.04, 0]
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1].tolist())


def test_a_skewed_outcome_in_unequal_arms_keeps_its_error_rate():
    rng, design = np.random.default_rng(4), one_way(2)
    draws = [(rng.random(200) < 0.25) * rng.lognormal(5, 1.2, 200) for _ in range(300)]
    rejected = [effect(design, [y[:40], y[40:]], skewed=True).test.p < 0.05 for y in draws]
    assert np.mean(rejected) <= 0.06


def test_a_simple_effect_without_variance_costs_only_itself():
    groups = [np.zeros(20), np.arange(20.0), np.zeros(20), np.arange(20.0) + 1]
    *_, interaction = compare(rows_of(FACTORIAL, groups), "y", FACTORIAL).effects
    assert [each.contrast.at for each in interaction.simple] == ["descending"]


def test_levels_that_say_too_little_get_their_factors_name():
    levels = [{"hint": hint, "score": score} for hint in ("on", "clicks") for score in ("on", "20")]
    arms = tuple(replace(arm, factors=own) for arm, own in zip(FACTORIAL.arms, levels, strict=True))
    design = replace(FACTORIAL, arms=arms)
    labels = [term.shown[0].label for term in terms_of(design)[:2]]
    assert labels == ["clicks vs hint on", "score 20 vs score on"]
    assert list(dummies(design))[:4] == ["hint_on", "hint_clicks", "score_on", "score_20"]


def test_factors_that_are_not_fully_crossed_are_compared_as_arms():
    assert [term.name for term in terms_of(replace(FACTORIAL, arms=FACTORIAL.arms[:3]))] == ["arm"]


def test_negative_binomial_coefficients_are_those_of_mass():
    known = json.loads(shared("reference/glm_nb_quine.json").read_text())
    days, predictors = dmatrices(
        "Days ~ Eth + Sex + Age + Lrn", pd.read_csv(shared("reference/quine.csv"))
    )
    fit = negative_binomial(np.ravel(days), np.asarray(predictors))
    assert fit.regression.params == pytest.approx([each["est"] for each in known["coef"]], abs=1e-5)
    assert fit.regression.bse == pytest.approx([each["se"] for each in known["coef"]], rel=1e-4)
    assert fit.theta == pytest.approx(known["theta"], rel=1e-4)


def test_counts_that_vary_less_than_poisson_still_give_their_ratio():
    ratio = effect(one_way(2), [[3, 3, 3, 4, 2] * 4, [6, 6, 6, 7, 5] * 4], counts=True)
    assert ratio.differences[0].estimate.value == pytest.approx(2)


@pytest.mark.parametrize(
    ("groups", "counts", "why"),
    [
        ([range(9), []], False, "No one in untailored-descending"),
        ([range(9), range(4)], False, "Too few"),
        ([[2] * 9, [2] * 9], False, "the same value"),
        ([[2] * 9, [3] * 9], False, "vary too little"),
        ([range(9), [0] * 9], True, "is zero"),
    ],
)
def test_too_little_gives_no_number(groups, counts, why):
    with pytest.raises(NoResult, match=why):
        effect(one_way(2), [np.array(each, float) for each in groups], counts=counts)


def test_weights_undo_selective_response_and_the_bounds_hold_the_truth():
    rng, design = np.random.default_rng(3), one_way(2)
    rows = rows_of(design, [rng.normal(size=4000)] * 2).rename(columns={"y": "ability"})
    second = rows["arm"] == design.arms[1].name
    chosen = rng.integers(0, 7, len(rows))
    done = rng.binomial(chosen, 1 / (1 + np.exp(-rows["ability"])))
    answered = rng.random(len(rows)) < 1 / (1 + np.exp(-rows["ability"] - 2 * second))
    rows = rows.assign(
        turn=1, n_chosen=chosen, answered=answered * 1.0, done_per_household=done * answered
    )
    found = carried_out(rows, design)

    def difference(comparison):
        return comparison.effects[0].differences[0].estimate

    assert difference(found.assigned).low > 0 > difference(found.respondents).high
    assert (
        difference(found.weighted.comparison).low < 0 < difference(found.weighted.comparison).high
    )
    [bounds] = found.bounds
    assert bounds.least.value < 0 < bounds.most.value
    unknown = np.where(answered, 0, chosen)
    assert bounds.most.value - bounds.least.value == pytest.approx(2 * unknown.mean())
