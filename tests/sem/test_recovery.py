import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm

from tests.sem.generated import ITEMS, STUDY, TRUE, study
from webshop.analysis import sem
from webshop.analysis.structural.normal import excess
from webshop.analysis.structural.parameters import parameters
from webshop.analysis.structural.structure import Structure
from webshop.designs.notation import parse_model


@pytest.mark.parametrize("estimator", ["ML", "WLSMV"])
def test_recovers_the_effects_of_a_large_study(estimator):
    fit = (
        sem(STUDY, study(10_000, cuts=None))
        if estimator == "ML"
        else sem(STUDY, study(10_000), ITEMS)
    )
    assert (fit.estimator, fit.n, fit.warnings) == (estimator, 10_000, [])
    rows = fit.estimates.set_index("label")
    for label, true in {**TRUE, "indirect": TRUE["a"] * TRUE["b"] * TRUE["c"]}.items():
        assert abs(rows.est[label] - true) < 3 * rows.se[label] < 0.1
    assert fit.fit["rmsea"] < 0.01
    assert fit.r2["satisfaction"] == pytest.approx(TRUE["c"] ** 2, abs=0.03)


@pytest.mark.parametrize("ordered", [[], ITEMS], ids=["ML", "WLSMV"])
def test_units_and_column_types_change_nothing(ordered):
    table = study(300)
    words = dict(enumerate("gfedcba", 1))
    other = table.assign(
        chosen=table.chosen * 1e6 + 1e9,
        difficulty=table.difficulty / 1e5,
        tailored=table.tailored == 1,
        ranked=table.ranked + 2024,
        e2=table.e2.astype("Int64"),
        e3=table.e3.astype(str),
        e4=pd.Categorical(table.e4.map(words), words.values(), True) if ordered else table.e4,
    )
    other = pd.concat([other, other[:5].assign(e2=pd.NA)])
    first, second = (
        sem(STUDY, each, ordered).estimates.query("op == '~'") for each in (table, other)
    )
    for column in ("std.all", "se.std.all", "z"):
        assert list(second[column]) == pytest.approx(list(first[column]), abs=1e-5)


def test_derivatives_hold_along_a_chain_of_ordered_variables():
    # lavaan cannot be the judge here: with its own derivatives it does not converge.
    model = parse_model("f =~ a + b + c\nd ~ f + x\ne ~ d\ng ~ e + y\ny ~ d\na ~~ g")
    structure = Structure(parameters(model, list("abdeg")))
    theta = np.random.default_rng(0).uniform(0.2, 0.6, len(structure.names))
    places = np.triu_indices(len(structure.model.variables))

    def moments(theta):
        return structure.implied(theta, 2.0).covariance[places]

    steps = np.eye(len(theta)) * 1e-6
    numeric = np.array([moments(theta + step) - moments(theta - step) for step in steps]).T / 2e-6
    assert structure.implied(theta, 2.0).derivatives(*places) == pytest.approx(numeric, abs=1e-7)


@pytest.mark.parametrize("rho", [-0.999, -0.92, -0.29, 0, 0.74, 0.93])
def test_the_bivariate_normal_agrees_with_scipys(rho):
    h, k = np.array(np.meshgrid(*[[-30, -2.5, -0.3, 0, 1, 30]] * 2)).reshape(2, -1)
    expected = multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf(np.column_stack([h, k]))
    assert excess(h, k, rho) + norm.cdf(h) * norm.cdf(k) == pytest.approx(expected, abs=1e-12)
