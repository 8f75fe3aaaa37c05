"""CPU time of every public function, on simulated answers of a usual size and of ten times that.

usage: python -m benchmarks.functions [PART_OF_A_NAME ...]
"""

import inspect
import sys
from functools import cache, partial
from types import SimpleNamespace

import numpy as np

import rasch
from benchmarks.timing import cost_of_call, print_table
from tests.sem.generated import ITEMS, STUDY, study
from webshop.analysis import sem

BOTH = "people measures"
# What each grows with, and its call. `d` is what `data` gives.
CALLS = {
    "ability": (BOTH, lambda d: rasch.ability(d.answers, d.difficulty)),
    "ability, wle": (BOTH, lambda d: rasch.ability(d.answers, d.difficulty, "wle")),
    "Adaptive.from_scale": ("measures", lambda d: rasch.Adaptive.from_scale(d.scale())),
    "Adaptive.next_item": ("measures", lambda d: d.asker.next_item({0: 1, 9: 0}, d.random)),
    "andersen": (BOTH, lambda d: rasch.andersen(d.answers)),
    "attentive": (BOTH, lambda d: rasch.attentive(d.answers, d.difficulty)),
    "calibrate": (BOTH, lambda d: rasch.calibrate(d.answers).se),
    "calibrate, 13 answers each": (BOTH, lambda d: rasch.calibrate(d.few).se),
    "calibrate, cml": (BOTH, lambda d: rasch.calibrate(d.answers, "cml").se),
    "calibrate, girth": ("people", lambda d: rasch.calibrate(d.answers, "girth")),
    "dependent_pairs": (BOTH, lambda d: rasch.dependent_pairs(d.answers, d.difficulty)),
    "dif": (BOTH, lambda d: rasch.dif(d.answers, np.arange(len(d.answers)) % 2)),
    "item_fit": (BOTH, lambda d: rasch.item_fit(d.answers, d.difficulty)),
    "item_fit, posterior": (BOTH, lambda d: rasch.item_fit(d.answers, d.difficulty, "posterior")),
    "item_rest_correlation": (BOTH, lambda d: rasch.item_rest_correlation(d.answers, d.difficulty)),
    "probability": (BOTH, lambda d: rasch.probability(d.ability[:, None], d.difficulty)),
    "reliability": ("people", lambda d: rasch.reliability(d.people)),
    "Scale.abilities": (BOTH, lambda d: d.scale().abilities()),
    "sem": ("people", lambda d: sem(STUDY, d.survey)),
    "sem, ordered": ("people", lambda d: sem(STUDY, d.survey, ITEMS)),
    "simulate": (BOTH, lambda d: rasch.simulate(d.ability, d.difficulty, d.random)),
    "stratified": ("measures", lambda d: rasch.stratified(d.difficulty, 13, d.random)),
}


@cache
def data(size):
    random = np.random.default_rng(1)
    ability, difficulty = random.normal(size=size.people), np.linspace(-3, 3, size.measures)
    answers = rasch.simulate(ability, difficulty, random)
    return SimpleNamespace(
        random=random,
        ability=ability,
        difficulty=difficulty,
        answers=answers,
        few=rasch.simulate(ability, difficulty, random, 13),
        scale=cache(partial(rasch.calibrate, answers)),
        asker=rasch.Adaptive(difficulty),
        people=rasch.ability(answers, difficulty),
        survey=study(size.people),
    )


def not_covered():
    public = {name for name in rasch.__all__ if inspect.isfunction(getattr(rasch, name))}
    return sorted(public - CALLS.keys())


def main(*only):
    if missing := not_covered():
        sys.exit(f"These functions are not timed: {', '.join(missing)}")
    print_table(
        "Function",
        {name: axes for name, (axes, _) in CALLS.items()},
        lambda name, size: cost_of_call(partial(CALLS[name][1], data(size))),
        only,
        "ms",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
