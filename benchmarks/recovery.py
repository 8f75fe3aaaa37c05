"""Whether the report recovers simulated effects, and how often it finds ones that are not there.

usage: python benchmarks/recovery.py [--studies 400] [--jobs 2] [SCENARIO ...]

Every study is simulated afresh, in memory, and analysed by the report's own functions.
"""

import argparse
import gc
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import log

import numpy as np
import pandas as pd
from msgspec.structs import replace
from scipy.stats import norm

from webshop.analysis.report.by_arm import ALPHA, compare_outcomes
from webshop.analysis.report.follow_up import carried_out
from webshop.analysis.report.no_result import attempt
from webshop.analysis.report.paths import coefficients, fit_indices
from webshop.analysis.report.sample import assigned, included
from webshop.analysis.report.structure import fit_model, model_table
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.cli.simulate import ORIGINAL
from webshop.designs import BUILTIN, read_design
from webshop.designs.procedure import Assignment
from webshop.designs.schema import Design
from webshop.recommenders.listing import Stock
from webshop.simulation.assumptions import read_assumptions
from webshop.simulation.respondent import LOADING, Population
from webshop.simulation.tables import simulated_tables

A, B, C = (float(effect.partition("=")[2]) for effect in ORIGINAL)
POWER = "power for tailoring on effort, corrected"  # to hold `wattnext power` to
TAILORING = read_design(BUILTIN["tailoring"])
# The order of a list really changes what is chosen, so a true null needs one ranker for all.
ALIKE = replace(
    TAILORING, arms=tuple(replace(arm, ranker="tailored-easiest-first") for arm in TAILORING.arms)
)
WITHIN = replace(ALIKE, assignment=Assignment(within_subjects=True))


@dataclass(frozen=True)
class Scenario:
    design: Design
    households: int
    effects: list
    assumed: dict
    jackknife: bool = True


SCENARIOS = {
    # Careless answers are outside the model, so only without them are the true values exact.
    "original-200": Scenario(TAILORING, 200, ORIGINAL, {"careless": 0}),
    "original-500": Scenario(TAILORING, 500, ORIGINAL, {"careless": 0}),
    "null-between": Scenario(ALIKE, 200, [], {}),
    "null-within": Scenario(WITHIN, 100, [], {"consistency": 0.5}),
    "careless-kept": Scenario(TAILORING, 500, ORIGINAL, {}),
    "null-no-jackknife": Scenario(ALIKE, 200, [], {}, jackknife=False),
}


def true_paths():
    """Raw, and standardised as the report does.

    A factor takes its first statement's unit, so it is LOADING times its trait. Standardising
    divides by a trait's SD over all arms, of which half are tailored.
    """
    effort, support, satisfaction = np.sqrt(1 + np.cumprod([A, B, C]) ** 2 / 4)
    return {
        "tailored → perceived effort": (LOADING * A, A / effort),
        "perceived effort → perceived support": (B, B * effort / support),
        "perceived support → choice satisfaction": (C, C * support / satisfaction),
        "tailoring to support": (LOADING * A * B, A * B / support),
        "tailoring to satisfaction": (LOADING * A * B * C, A * B * C / satisfaction),
        "perceived support → number chosen": (0, 0),
        "perceived support → mean difficulty": (0, 0),
    }


def true_differences():
    """Tailored less untailored. A rating is a normal, rounded to its scale's points."""
    true = {"n_chosen": 0.0}
    for scale, shift in zip(TAILORING.scales, np.cumprod([A, B, C]), strict=True):
        cuts = (np.arange(1, scale.points) - scale.points / 2) * 5 / scale.points
        true[f"{scale.name}_score"] = (norm.sf(cuts - LOADING * shift) - norm.sf(cuts)).sum()
    return true


def one_study(name, seed):
    scenario, catalogue = SCENARIOS[name], builtin_catalogue()
    design, values = scenario.design, {"households": scenario.households, "seed": seed}
    assumed = read_assumptions(design, values | scenario.assumed, scenario.effects)
    tables = simulated_tables(
        Population(design, Stock(catalogue, starting_scale(catalogue)), assumed)
    )
    rows = included(assigned(tables, design))
    findings = compare_outcomes(rows, design)
    table = model_table(rows, design)
    fit = attempt(fit_model, design.analysis.model, table, design, jackknife=scenario.jackknife)
    paths = {each.label: each for each in coefficients(fit, design)} if fit else {}
    if scenario.effects:
        effort = next(each for each in findings if each.outcome.column == "perceived_effort_score")
        found = [*_errors(paths, findings), (POWER, effort.corrected.get("tailoring", 1) < ALPHA)]
    else:
        found = list(_rejections(paths, findings, attempt(carried_out, rows, design)))
    return found + ([("model: test of fit", fit_indices(fit)["pvalue"] < ALPHA)] if fit else [])


def _errors(paths, findings):
    """Each estimate's true value, error, standard error, and whether its interval covers."""

    def against(true, estimate, scale=float):
        covers = scale(estimate.low) <= true <= scale(estimate.high)
        return true, scale(estimate.value) - true, estimate.se, covers

    for label, (raw, standardised) in true_paths().items() if paths else ():
        yield label, against(raw, paths[label].raw)
        if raw:
            yield f"{label}, standardised", against(standardised, paths[label].standardised)
    true = true_differences()
    for finding in findings:
        if (column := finding.outcome.column) in true and finding.comparison:
            for effect in finding.comparison.effects:
                value = true[column] if effect.term.name == "tailoring" else 0
                estimate, scale = effect.differences[0].estimate, finding.outcome.counts and log
                yield f"{column}: {effect.term.name}", against(value, estimate, scale or float)


def _rejections(paths, findings, follow_up):
    for finding in findings:
        for effect in finding.comparison.effects if finding.comparison else ():
            yield f"{finding.outcome.column}: regression", effect.test.p < ALPHA
            if effect.by_ranks:
                yield f"{finding.outcome.column}: ranks", effect.by_ranks.p < ALPHA
    for name, family in (("primary", findings[:1]), ("others", findings[1:])):
        if corrected := [p for finding in family for p in finding.corrected.values()]:
            yield f"Holm, any of the family: {name}", min(corrected) < ALPHA
    if follow_up:
        weighted = follow_up.weighted and follow_up.weighted.comparison
        for name, comparison in (("respondents", follow_up.respondents), ("weighted", weighted)):
            for effect in comparison.effects if comparison else ():
                yield f"follow-up: {name}", effect.test.p < ALPHA
    for label, path in paths.items():
        if path.kind != "~~":
            yield f"model: {label}", path.raw.p < ALPHA


def measure(name, studies, mapper=map):
    """A table of estimates and one of rejection rates, each with its Monte Carlo error (mc)."""
    first = 1 + 100_000 * list(SCENARIOS).index(name)  # no two scenarios share a household
    gathered = defaultdict(list)
    for study in mapper(partial(one_study, name), range(first, first + studies)):
        own = defaultdict(list)
        for label, result in study:
            own[label].append(result)
        for label, results in own.items():  # a study's terms are averaged: they are not independent
            gathered[label].append(np.mean(results, axis=0))
    estimates, rates = {}, {}
    for label, results in gathered.items():
        mean, sd, n = np.mean(results, axis=0), np.std(results, axis=0, ddof=1), len(results)
        if np.ndim(mean):
            bias = {"true": mean[0], "bias": mean[1], "bias mc": sd[1] / n**0.5}
            coverage = {"SE/SD": mean[2] / sd[1], "coverage": mean[3], "mc": sd[3] / n**0.5}
            estimates[label] = {"studies": n} | bias | coverage
        else:
            rates[label] = {"studies": n, "rejects": mean, "mc": sd / n**0.5}
    return tuple(pd.DataFrame.from_dict(each, orient="index") for each in (estimates, rates))


def marked(table, column, target):
    """A miss is over 2.5 Monte Carlo errors out, as 1 in 80 sound figures is too."""
    missed = ((table[column] - target).abs() > 2.5 * table["mc"]) & (table.index != POWER)
    return table.assign(**{"": np.where(missed, "MISS", "")}).round(3).to_string()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs, initializer=gc.freeze) as workers:
        for name in options.scenarios or SCENARIOS:
            estimates, rates = measure(name, options.studies, workers.map)
            print(f"\n{name}: {options.studies} studies")
            if len(estimates):
                print(marked(estimates, "coverage", 0.95))
            print(marked(rates, "rejects", ALPHA), flush=True)
