import numpy as np
import pandas as pd
import pytest

from tests.sem.generated import ITEMS, STUDY, study
from webshop.analysis import sem
from webshop.designs.notation import ModelError

TABLE = study(200)
FACTOR = "f =~ e1 + e2 + e3\nf ~ tailored"


@pytest.mark.parametrize("ordered", [[], ITEMS], ids=["ML", "WLSMV"])
@pytest.mark.parametrize(
    ("model", "table", "message"),
    [
        (FACTOR, TABLE.drop(columns="e2"), "no variable called e2"),
        (FACTOR, TABLE.assign(e2="agree"), "'e2' holds text, such as 'agree'"),
        (FACTOR, TABLE.assign(e2=pd.Timestamp(0)), "'e2' holds datetime"),
        (FACTOR, TABLE.assign(e2=TABLE.e2.replace(7, np.inf)), "'e2' holds infinite"),
        (FACTOR, TABLE.assign(e2=None), "'e2' is missing in every row"),
        (FACTOR, TABLE.rename(columns={"e4": "e2"}), "more than one column called 'e2'"),
        (FACTOR, TABLE[:0], "too few complete rows: 0"),
        (FACTOR, TABLE[:4], "too few complete rows: 4"),
        (FACTOR, TABLE.assign(e2=4), "'e2' (is constant|has only one category)"),
        (FACTOR, TABLE.assign(tailored=0.1), "'tailored' is constant"),
        (FACTOR, TABLE.assign(tailored=TABLE.age * 1e200), "'tailored' are too large"),
        (FACTOR, TABLE.assign(e2=8 - TABLE.e1), "collinear: e1, e2\\."),
        (FACTOR + " + x", TABLE.assign(x=1 - TABLE.tailored), "collinear: tailored, x\\."),
        ("f =~ e1 + e2", TABLE, "not identified. It has 1 more .* f =~ e2"),
        ("f =~ NA*e1 + e2 + e3 + e4 + s1", TABLE, "not identified.* f ~~ f"),
        (STUDY + "c1 ~~ c2 + c3 + c4 + satisfaction", TABLE, "not identified.*satisfaction ~~ c1"),
        ("f =~ a*e1 + 2*e2 + a*e2 + e3", TABLE, "'a' is fixed at two different values"),
        ("e1 ~ 1*e2\ne2 ~ 1*e1", TABLE, "loops have no solution"),
    ],
    ids=range(18),
)
def test_says_why_there_is_no_result(model, table, message, ordered):
    with pytest.raises(ModelError, match=message):
        sem(model, table, ordered)


@pytest.mark.parametrize(
    ("model", "table", "message"),
    [
        (FACTOR, TABLE.assign(e2=TABLE.age), "'e2' has 200 categories"),
        (FACTOR, TABLE.assign(e2=TABLE.e2.where(TABLE.tailored == 0, 8)), "'e2' perfectly"),
        (FACTOR + "\ne1 ~~ 0.5*e1", TABLE, "variance of 'e1' cannot be fixed"),
        ("f =~ e1 + e2 + owner", TABLE, "'owner' .* declare it ordered"),
    ],
    ids=range(4),
)
def test_says_what_is_wrong_with_an_ordered_variable(model, table, message):
    with pytest.raises(ModelError, match=message):
        sem(model, table, ITEMS)


def with_correlations(matrix):
    noise = np.random.default_rng(0).normal(size=(200, len(matrix)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * 200**0.5
    return pd.DataFrame(white @ np.linalg.cholesky(matrix).T, columns=list("abcd")[: len(matrix)])


def test_a_model_without_a_best_solution_is_refused():
    table = with_correlations([[1, 0.4, 0.4], [0.4, 1, 0], [0.4, 0, 1]])
    with pytest.raises(ModelError, match="did not converge"):
        sem("f =~ a + b + c", table)


def test_an_improper_solution_comes_with_a_warning():
    table = with_correlations([[1, 0.7, 0.7], [0.7, 1, 0.3], [0.7, 0.3, 1]])
    (warning,) = sem("f =~ a + b + c", table).warnings
    assert "variance of 'a' is negative" in warning

    table = with_correlations(0.5 + np.kron(np.eye(2), [[0.5, -0.1], [-0.1, 0.5]]))
    (warning,) = sem("f =~ a + b\ng =~ c + d", table).warnings
    assert "latent variables f, g is not positive definite" in warning


def test_a_definition_without_a_value_comes_with_a_warning():
    fit = sem("s1 ~ b*e1\nroot := sqrt(b)", TABLE)
    assert np.isnan(fit.estimates.est.iloc[-1])
    assert "'root' has no value" in fit.warnings[0]
