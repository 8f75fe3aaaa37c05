"""The simulation in memory is the one in the database, and its verdicts are the report's."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from tests.support.desk import design_file, two_arms
from tests.support.studies import PLAUSIBLE, population
from webshop.analysis.report.by_arm import compare_outcomes
from webshop.analysis.report.outcomes import outcomes_of
from webshop.analysis.report.sample import assigned, included
from webshop.cli.simulate import ASSUMED, ORIGINAL
from webshop.designs import BUILTIN, read_design
from webshop.designs.procedure import Assignment
from webshop.models.spaces import stock
from webshop.simulation.assumptions import read_assumptions
from webshop.simulation.fill import simulate
from webshop.simulation.planning import question
from webshop.simulation.planning.judge import Judge
from webshop.simulation.planning.pool import Pool
from webshop.simulation.respondent import Population
from webshop.simulation.tables import simulated_tables
from webshop.simulation.unstored import UnstoredStudy
from webshop.studies.lifecycle import find_study
from webshop.studies.reports import study_tables

TAILORING = read_design(BUILTIN["tailoring"])
STRICT = {"exclude": ["speeder", "straight_liner", "failed_check"]}
ONLY_STORED = [
    "people_version",
    "scale_version",
    "catalogue_version",
    "consent_version",
    "language",
]


def with_a_check(design):
    two_arms(design)
    design["steps"][2]["fields"] = [{"kind": "check", "name": "awake", "text": "2", "expected": 2}]


def comparable(table):
    """Of a moment, only whether there is one: in memory, all start at once."""
    table = table[table["round"] == 1] if "round" in table else table
    times = {name: table[name].notna() for name in table if name.split("_")[-1] == "at"}
    table = table.assign(**times).drop(columns=ONLY_STORED, errors="ignore")
    return table.replace("", None).reset_index(drop=True).convert_dtypes()


@pytest.mark.parametrize(
    ("base", "sections"),
    [
        ("tailoring", {"assignment": {"strata": 2}, "analysis": STRICT}),
        ("tailoring", {"assignment": {"within_subjects": True}, "edit": with_a_check}),
        (
            "tailoring",
            {
                "assignment": {"method": "link"},
                "recruiting": {"via": "panel", "completion_code": "C"},
            },
        ),
        *((name, {}) for name in BUILTIN if name not in ("tailoring", "calibration")),
    ],
)
def test_the_tables_in_memory_are_the_exports_cell_for_cell(local_site, base, sections):
    local_site.run("study", "create", design_file(local_site, "s", base, **sections))
    with local_site.app.app_context():
        study = find_study("s")
        effects = ORIGINAL[1:] + ASSUMED if base == "tailoring" else PLAUSIBLE.get(base, [])
        values = {"households": 20, "careless": 0.3, "drop_out": 0.1, "consistency": 0.4}
        assumed = read_assumptions(study.design, values, effects)
        simulate("s", assumed, lambda *_: None)
        stored, used = study_tables(study), stock(study.scale_id, study.space_id)
        in_memory = simulated_tables(Population(study.design, used, assumed))
    assert stored.choices["implemented"].sum() > 0
    for name, table in vars(stored).items():
        ours = comparable(getattr(in_memory, name))
        pd.testing.assert_frame_equal(ours, comparable(table), check_dtype=False, atol=1e-3)


@pytest.mark.parametrize("within", [False, True])
def test_the_quick_verdict_has_the_reports_corrected_p(within):
    design = replace(TAILORING, assignment=Assignment(within_subjects=within))
    people = population(design, ORIGINAL + ASSUMED, households=60 if within else 160)
    rows = included(assigned(simulated_tables(people), design))
    columns, arms = [each.column for each in outcomes_of(design)], [a.name for a in design.arms]
    if within:
        wide = [rows.pivot(index="participant_id", columns="arm", values=c)[arms] for c in columns]
        sample = np.stack(wide, axis=2).astype(float), np.zeros(len(wide[0]), int)
    else:
        sample = rows[columns].to_numpy(float)[:, None], rows["arm"].map(arms.index).to_numpy()
    for name, finding in zip(
        question.testable(design), compare_outcomes(rows, design), strict=True
    ):
        for effect in finding.comparison.effects:
            judge = Judge(design, question.Question(people.assumptions, name, effect.term.name))
            corrected = finding.corrected[effect.term.name]
            assert judge.test(sample).p == pytest.approx(effect.test.p, rel=1e-4)
            assert judge.corrected(sample) == pytest.approx(corrected, rel=1e-4)
            assert judge.detects(sample) == (corrected < 0.05, effect.test.p < 0.05)


def test_a_drawn_study_keeps_the_designs_weights_and_exclusions():
    arms = (replace(TAILORING.arms[0], weight=3), TAILORING.arms[2])
    analysis = replace(TAILORING.analysis, exclude=("straight_liner",))
    design = replace(TAILORING, arms=arms, analysis=analysis)
    pool = Pool(UnstoredStudy(population(design, drop_out=0, careless=0.5)))
    pool.grow(200, lambda: None)
    values, given = pool.study(400, np.random.default_rng(1))
    assert np.bincount(given).tolist() == [300, 100]
    assert np.isnan(values).all(axis=(1, 2)).mean() == pytest.approx(0.5, abs=0.12)
