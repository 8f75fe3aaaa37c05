"""`sem` beside real lavaan, and over many simulated studies."""

import numpy as np
import pandas as pd
import pytest

from tests.sem.generated import ITEMS, MEASUREMENT, STUDY, TRUE, study
from tests.sem.oracle import KEYS, lavaan, r_table
from webshop.analysis import sem

pytestmark = pytest.mark.slow

ABILITIES = "visual =~ x1 + x2 + x3; textual =~ x4 + x5 + x6; speed =~ x7 + x8 + x9\n"
DEMOCRACY = """
ind60 =~ x1 + x2 + x3
dem60 =~ y1 + a*y2 + b*y3 + c*y4
dem65 =~ y5 + a*y6 + b*y7 + c*y8
dem60 ~ ind60; dem65 ~ ind60 + dem60
y1 ~~ y5; y2 ~~ y4 + y6; y7 ~~ y3; y8 ~~ y4 + y6
q := a/b + sqrt(c)^3; w := -q*exp(a) + log(b)
"""
FIXED = """
f =~ NA*x1 + a*x1 + x2 + x3; f ~~ 1*f
g =~ x4 + 0.5*x5 + x6; f ~~ 0*g
h =~ x7; k =~ b*x8 + b*x9
"""
POLITICS, SCHOOLS = "lavaan::PoliticalDemocracy", "lavaan::HolzingerSwineford1939"
TABLE = study(500)
HOLES = TABLE.mask(np.random.default_rng(0).random(TABLE.shape) < 0.02)
CARELESS = study(2000, cuts=None).assign(chosen=lambda t: t.e1 + t.difficulty / 2)
CARELESS[ITEMS] = np.digitize(CARELESS[ITEMS], [-1, 0, 1])
CARELESS.loc[CARELESS.e1.idxmax(), "chosen"] = -9
CELLS = [f"V{number}" for number in range(1, 10)]
CASES = {
    "equal labels": (DEMOCRACY, POLITICS, []),
    "paths": ("y1 ~ a*x1 + x2; y5 ~ b*y1 + x3; y6 ~ y1; ab := a*b", POLITICS, []),
    "saturated": ("y1 + y2 ~ x1 + x2", POLITICS, []),
    "covariate in ~~": ("y1 ~ x1 + x2 + x3; y5 ~ y1; x1 ~~ x2", POLITICS, []),
    "second order": (ABILITIES + "g =~ visual + textual + speed", SCHOOLS, []),
    "mimic": (ABILITIES + "visual + textual ~ sex + ageyr + grade; speed ~ visual", SCHOOLS, []),
    "fixed values": (FIXED, SCHOOLS, []),
    "weak marker": ("f =~ x7 + x4 + x5 + x6; g =~ x1 + x2 + x3", SCHOOLS, []),
    "scales": ("medv ~ rm + lstat + tax + nox; lstat ~ crim; nox ~ dis", "MASS::Boston", []),
    "loop": ("e1 ~ s1 + e2 + e4; s1 ~ e1 + s2 + s4; e1 ~~ s1", TABLE, []),
    "probit": ("low ~ age + lwt + smoke; ftv ~ age; lwt ~ race", "MASS::birthwt", ["low", "ftv"]),
    "ten categories": ("f =~ " + "+".join(CELLS), "MASS::biopsy", CELLS),
    "study": (STUDY + "e1 ~~ e2", HOLES, ITEMS),
    "sparse": (STUDY, study(100), ITEMS),
    "binary": (MEASUREMENT, study(100, 2, [1.1]), ITEMS),
    "mixed items": (MEASUREMENT + "chosen ~ support", TABLE.assign(e2=TABLE.e2 * 10), ITEMS[2:9]),
    "reversed marker": ("f =~ e3 + e1 + e2; f ~ age", TABLE, ITEMS),
    "ordinal mediator": ("s1 ~ a*tailored + age; c1 + chosen ~ s1", TABLE, ITEMS),
    "continuous mediator": ("chosen ~ tailored + age; s1 + c1 ~ chosen", TABLE, ITEMS),
    "outlier": ("f =~ e1 + e2 + e3 + e4; chosen ~ f", CARELESS, ITEMS),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lavaan")
    cases = {
        name: (model, r_table(table, folder) if isinstance(table, str) else table, ordered)
        for name, (model, table, ordered) in CASES.items()
    }
    return cases, lavaan(cases, folder)


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_lavaan(name, results):
    ours, theirs = sem(*results[0][name]), results[1][name]
    expected = pd.DataFrame(theirs["estimates"]).set_index(KEYS).sort_index()
    found = ours.estimates.set_index(KEYS).sort_index()
    assert list(found.index) == list(expected.index)
    for column in ("est", "std.all", "std.nox"):
        assert list(found[column]) == pytest.approx(list(expected[column]), abs=1e-3, rel=1e-4)
    for column in ("se", "se.std.all", "se.std.nox"):
        assert list(found[column]) == pytest.approx(list(expected[column]), abs=1e-6, rel=2e-3)
    for mine, other in ((ours.fit, theirs["fit"]), (ours.r2, theirs["r2"])):
        wanted = {key: np.nan if other[key] is None else other[key] for key in mine}
        assert mine == pytest.approx(wanted, rel=1e-3, abs=1e-4, nan_ok=True)
    assert ours.n == theirs["n"]
    assert bool(ours.warnings) == any("post_check" in each for each in theirs["warnings"])


def test_intervals_cover_the_truth_and_the_test_of_fit_keeps_its_level():
    covered, rejected = [], []
    for seed in range(300):
        fit = sem(STUDY, study(500, seed), ITEMS)
        rows = fit.estimates.set_index("label")
        covered += [rows["ci.lower"][k] < true < rows["ci.upper"][k] for k, true in TRUE.items()]
        rejected.append(fit.fit["pvalue.scaled"] < 0.05)
    assert 0.93 < np.mean(covered) < 0.97
    assert 0.02 < np.mean(rejected) < 0.08
