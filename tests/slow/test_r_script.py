"""The exported script runs in R, and gets the report's numbers."""

import os
import subprocess
from math import log

import pandas as pd
import pytest

from tests.support.programs import program
from tests.support.studies import (
    KNOWING,
    ORIGINAL,
    PLAUSIBLE,
    excluding_the_careless,
    page_of,
    simulated,
    with_traits,
)
from webshop.analysis.report import thresholds
from webshop.analysis.report.paths import fit_indices
from webshop.analysis.report.results import analyse

pytestmark = pytest.mark.slow
DONE = "done_per_household"
# With fewer, the factor analysis has more parameters than households, and lavaan warns.
WITH_TRAITS = {"segments": 220, "personality": 250, "neighbours": 190}


def within(design):
    design["assignment"] = {"within_subjects": True}


def three_arms(design):
    del design["arms"][3]
    design["steps"][2]["scales"][0]["name"] = "next"  # one of R's own words
    design["analysis"]["model"] = "clicks ~ a*n_chosen + ability\nn_chosen ~ b*tailored\nab := a*b"


def weighted(design):
    three_arms(design)
    design["arms"][0]["weight"] = 3


def three_within(design):
    three_arms(design)
    within(design)


def only_traits(design):
    with_traits(design)
    del design["steps"][-1]  # or the factor analysis has more parameters than households


def of_comparison(section, column, comparison):
    """Each is a key, an estimate, a standard error and a p."""

    def plain(estimate):
        return log(estimate.value) if comparison.theta else estimate.value, estimate.se

    for arm in comparison.arms if comparison else ():
        yield (section, column, f"mean: {arm.name}"), *plain(arm.mean), None
    for effect in comparison.effects if comparison else ():
        yield (
            (section, column, f"F: {effect.term.name}"),
            effect.test.statistic,
            None,
            effect.test.p,
        )
        for each in effect.differences + effect.simple:
            yield (section, column, each.contrast.label), *plain(each.estimate), each.estimate.p
        if effect.by_ranks:
            yield (section, column, f"ranks: {effect.term.name}"), None, None, effect.by_ranks.p


def of_findings(section, findings):
    for each in findings:
        yield from of_comparison(section, each.outcome.column, each.comparison)
        for term, p in each.corrected.items():
            yield (section, each.outcome.column, f"Holm: {term}"), None, None, p


def of_odds(section, found):
    for name in ("difficulty", "ability") if found else ():
        ratio = getattr(found, name)
        yield (section, "implemented", name), log(ratio.value), ratio.se, ratio.p


def of_follow_up(results, suffix=""):
    if not (found := results.carried_out):
        return
    yield from of_comparison(f"assigned{suffix}", DONE, found.assigned)
    yield from of_comparison(f"respondents{suffix}", DONE, found.respondents)
    yield from of_comparison(f"weighted{suffix}", DONE, found.weighted.comparison)
    yield from of_comparison(f"at most{suffix}", "at_most", found.at_most)
    for bounds in found.bounds:
        for side, each in (("lower", bounds.least), ("upper", bounds.most)):
            yield (
                (f"{side} bound{suffix}", DONE, bounds.contrast.label),
                each.value,
                each.se,
                each.p,
            )
    yield from of_odds(f"carrying out{suffix}", results.implementation)


def of_model(section, fit):
    for row in fit.estimates.query("op in ('=~', '~', '~~', ':=')").itertuples():
        yield (section, row.lhs, f"{row.op} {row.rhs}"), row.est, row.se, None
    for name in ("chisq", "df", "cfi", "tli", "rmsea", "srmr"):
        yield (section, "fit", name), fit_indices(fit)[name], None, None


def of_moderation(scale, found):
    def plain(estimate):
        value = log(estimate.value) if found.lines[0].counts else estimate.value
        return value, estimate.se, estimate.p

    for line in found.lines:
        yield ("moderation", scale, f"slope: {line.arm}"), *plain(line.slope)
    for effect in found.effects:
        name, test = effect.term.name, effect.test
        yield ("moderation", scale, f"F: {name}"), test.statistic, None, test.p
        yield ("moderation", scale, f"Holm: {name}"), None, None, found.corrected[name]
        for each in effect.differences:
            yield ("moderation", scale, each.contrast.label), *plain(each.estimate)


def of_intakes(results):
    for column, arms in results.behaviour.items():
        for arm, own in arms.items():
            for what, value in {"mean": own.mean, "SD": own.sd, "median": own.quartiles[1]}.items():
                yield ("described", column, f"{what}: {arm}"), value, None, None
    if fading := results.fading:
        for model in (fading.slope, fading.steps, fading.by_standing):
            for name, each in model.estimates.items():
                yield ("over time", "rating", name), each.value, each.se, each.p


def of_results(results):
    for scale, found in results.moderations.items():
        yield from of_moderation(scale, found)
    if order := results.order:
        column, last = results.findings[0].outcome.column, order.last_less_first
        for turn, mean in enumerate(order.means, 1):
            yield ("order", column, f"mean: turn {turn}"), mean, None, None
        yield ("order", column, "F: turn"), order.test.statistic, None, order.test.p
        yield ("order", column, "last vs first"), last.value, last.se, last.p
    yield from of_intakes(results)
    yield from of_findings("by arm", results.findings)
    yield from of_follow_up(results)
    if everyone := results.with_excluded:
        yield from of_findings("with the excluded", everyone.findings)
        yield from of_follow_up(everyone, ", with the excluded")
    if refit := results.refit:
        yield from of_comparison("refitted", "mean_difficulty", refit.difficulty)
        yield from of_odds("refitted", refit.implementation)
    if quality := results.reliability:
        yield from of_model("factor analysis", quality.factors.fit)
        for name, factor in quality.factors.by_scale.items():
            values = {"alpha": quality.alphas[name].value, "omega": factor.omega, "AVE": factor.ave}
            yield from (
                (("questionnaire", name, what), values[what], None, None) for what in values
            )
    if results.model:
        yield from of_model("model", results.model)


@pytest.mark.parametrize(
    ("base", "edit", "households", "effects"),
    [
        ("tailoring", excluding_the_careless, 300, ORIGINAL),
        ("tailoring", within, 200, ORIGINAL),
        ("tailoring", weighted, 200, ORIGINAL[2:]),
        ("tailoring", three_within, 150, ORIGINAL[2:]),
        *((name, None, 200, effects) for name, effects in PLAUSIBLE.items()),
        *((name, None, WITH_TRAITS.get(name, 150), effects) for name, effects in KNOWING.items()),
        ("challenge", only_traits, 200, ["scored_x_openness:chosen=0.4"]),
        ("advice", None, 150, []),
        ("calibration", None, 30, []),
    ],
)
def test_r_agrees_with_the_report(
    local_site, tmp_path, monkeypatch, base, edit, households, effects
):
    if base != "tailoring":  # one model shows that the jackknifes agree, and R's is slow
        monkeypatch.setattr(thresholds, "JACKKNIFE_UP_TO", 0)
    rscript, folder = program("R", "Rscript"), tmp_path / "export"
    tables, design = simulated(local_site, "study", households, effects, base, edit)
    local_site.run("export", "study", "--out", folder)
    run = subprocess.run(
        [rscript, "analysis.R"], cwd=folder, env=os.environ | {"LC_ALL": "C"}, capture_output=True
    )
    assert run.returncode == 0 and b"arning" not in run.stderr, run.stderr.decode()
    in_r = pd.read_csv(folder / "results_from_r.csv").set_index(["section", "outcome", "what"])
    results = analyse(tables, design, design.analysis.model)
    assert results.model or not design.analysis.model, results.model
    ours = {
        tuple(part.replace("×", "x") for part in key): numbers
        for key, *numbers in of_results(results)
    }
    assert ours and set(ours) == set(in_r.index)
    for key, numbers in ours.items():
        iterative = key[0] in ("model", "factor analysis", "refitted", "questionnaire")
        for mine, theirs in zip(numbers, in_r.loc[key], strict=True):
            close = (
                pytest.approx(theirs, rel=2e-3, abs=2e-3)
                if iterative
                else pytest.approx(theirs, 1e-4, 1e-7)
            )
            assert mine is None or mine == close, key
    print(len(ours), "results agree")
    assert not page_of(tables, design).select("#outcomes .none")
