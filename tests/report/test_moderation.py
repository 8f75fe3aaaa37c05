"""Who an arm works for: the slopes, their names in a model, and the simulator's effect."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests

from tests.support.studies import TRAITS, edited, population, with_traits
from webshop.analysis.report.model_names import check_model
from webshop.analysis.report.moderation import moderations
from webshop.analysis.report.paths import about_paths, coefficients
from webshop.analysis.report.structure import fit_model, model_table
from webshop.errors import UserError
from webshop.simulation.respondent import Respondent

BETWEEN, WITHIN = edited("elicitation"), edited("challenge", with_traits)
SATISFIED = "system_satisfaction_score"


def between(size=300):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"participant_id": range(size), "turn": 1, "knowledge_4": 1})
    rows["arm"] = rng.choice([arm.name for arm in BETWEEN.arms], size)
    rows["knowledge_score"] = rng.normal(4, 1.5, size)
    gain = (rows["arm"] == "explicit") * (1 + 0.5 * (rows["knowledge_score"] - 4))
    rows[SATISFIED] = gain - 0.3 * rows["knowledge_score"] + rng.normal(0, 0.5, size)
    return rows.assign(system_satisfaction_4=1, choice_satisfaction_3=1)


def test_between_subjects_the_slopes_are_a_regressions_with_hc2_errors():
    rows = between()
    rows["z"] = (rows["knowledge_score"] - rows["knowledge_score"].mean()) / rows[
        "knowledge_score"
    ].std()
    fit = ols(f"{SATISFIED} ~ 0 + arm + arm:z", rows).fit(cov_type="HC2")
    for line in moderations(rows, BETWEEN)["knowledge"].lines:
        name = f"arm[{line.arm}]:z"
        assert (line.slope.value, line.slope.se) == pytest.approx((fit.params[name], fit.bse[name]))


def test_within_subjects_it_is_the_slope_of_each_households_difference():
    analysis = replace(WITHIN.analysis, primary_outcome="planned_kwh")
    design, rng = replace(WITHIN, arms=WITHIN.arms[:2], analysis=analysis), np.random.default_rng(2)
    people = pd.DataFrame({f"{name}_score": rng.normal(size=80) for name in TRAITS})
    people = ((people - people.mean()) / people.std()).rename_axis("participant_id").reset_index()
    plain = rng.normal(0, 5, 80)
    gain = 0.5 * people["openness_score"] + rng.normal(size=80)
    turns = {"plain": plain, "scored": plain + gain}
    rows = pd.concat(people.assign(arm=arm, planned_kwh=kwh) for arm, kwh in turns.items())
    found = moderations(rows.sample(frac=1, random_state=0), design)
    fit = ols("gain ~ openness_score", people.assign(gain=gain)).fit(cov_type="HC2")
    ours = found["openness"].effects[0].differences[0].estimate
    assert (ours.value, ours.se) == pytest.approx((fit.params.iloc[1], fit.bse.iloc[1]))
    corrected = multipletests([found[name].effects[0].test.p for name in TRAITS], method="holm")[1]
    assert [found[name].corrected["arm"] for name in TRAITS] == pytest.approx(corrected)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda rows: rows[:40], "Too few people"),
        (lambda rows: rows.assign(knowledge_score=4), "same score"),
        (lambda rows: rows.assign(knowledge_score=1 * (rows.index < 9)), "vary too little"),
        (lambda rows: rows.assign(**{SATISFIED: 4}), "vary too little"),
    ],
)
def test_data_that_give_no_slope_say_why(change, why):
    assert why in str(moderations(change(between()), BETWEEN)["knowledge"])


def test_beside_a_product_an_arms_path_is_its_effect_at_the_mean_score():
    model = f"{SATISFIED} ~ sort + explicit + knowledge_score + explicit_x_knowledge"
    fit = fit_model(model, model_table(between(3000), BETWEEN), BETWEEN)
    shown = coefficients(fit, BETWEEN)
    assert [each.raw.value for each in shown] == pytest.approx([0, 1, -0.3, 0.5], abs=0.06)
    said = about_paths(shown, BETWEEN)
    assert "At average knowledge, system satisfaction score was higher with “explicit”" in said
    assert "The higher the knowledge, the more “explicit” raised" in said
    assert "“implicit” and “hybrid”, higher knowledge score went with lower" in said


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("knowledge_x_sort", "Is sort_x_knowledge meant?"),
        ("sort_x_knowledge_score", "Is sort_x_knowledge meant?"),
        ("sort_x_choice_satisfaction", "before assignment"),
        ("sort:knowledge_score", "such as hybrid_x_knowledge"),
    ],
)
def test_a_mistyped_product_is_refused_with_advice(name, advice):
    with pytest.raises(UserError, match=advice):
        check_model(f"n_chosen ~ {name}", BETWEEN, ["n_chosen", "knowledge_score"])


def test_a_simulated_household_keeps_its_moderator_from_turn_to_turn():
    people = population(WITHIN, ["scored_x_openness:feasibility=3"], careless=0)
    scales, pairs = {scale.name: scale for scale in WITHIN.scales}, []
    for number in range(150):
        person = Respondent(people, number)
        asked = [("openness", None), *(("feasibility", arm) for arm in WITHIN.arms)]
        pairs.append([scales[name].score(person.rate(scales[name], arm)) for name, arm in asked])
    plain, scored, one_list = np.corrcoef(np.transpose(pairs))[0, 1:]
    assert scored > 0.7 and max(abs(plain), abs(one_list)) < 0.25


def test_no_product_can_affect_what_is_asked_before_assignment():
    with pytest.raises(UserError, match="asked before assignment"):
        population(WITHIN, ["scored_x_openness:neuroticism=0.3"])
