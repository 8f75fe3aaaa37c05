"""The figures in docs/reference/calibration.md: python -m tests.learning.figures"""

from collections import defaultdict

import numpy as np

from rasch.model import logistic
from tests.learning import households as sim
from webshop.studies.fitting import Refused, learn, learn_screened
from webshop.studies.scale_checks import check

SEEDS = 20


def cases(truth, rng):
    real = sim.honest(3000, truth, rng)
    for count in (25, 100, 300, 1000, 3000):
        yield f"{count} honest", sim.intake(real[:count])
    yield "1000 honest, mean 1", sim.intake(sim.honest(1000, truth, rng, mean=1))
    yield "1000 honest, SD 0.7", sim.intake(sim.honest(1000, truth, rng, sd=0.7))
    logits = rng.lognormal(0, 0.35, len(truth)) * (rng.normal(0, 1.3, (1000, 1)) - truth)
    yield "1000 honest, unequal slopes", sim.intake(sim.ask(logistic(logits), rng))
    for kind in sim.CHANCE_OF_YES:
        for count in (300, 1000, 3000):
            others = sim.careless(kind, 3000)[rng.permutation(3000)[:count]]
            for way in ("bursts", "evenly", "fast"):
                how = {"bursts": way == "bursts", "fast": way == "fast"}
                yield f"+{count} {kind}, {way}", sim.arriving(real[:1000], others, rng, **how)
    others = np.vstack([sim.careless(kind, 3000)[:250] for kind in sim.CHANCE_OF_YES])
    yield "+250 of each, evenly", sim.arriving(real[:1000], others, rng, bursts=False)


def outcome(intake, truth):
    learnt = learn_screened(sim.BASE, intake, intake.in_learning_design)
    try:
        check(learnt, sim.BASE, sim.BASE)
        refused = False
    except Refused:
        refused = True
    errors = (sim.error(scale, truth) for scale in (learn(sim.BASE, intake), learnt.scale))
    return *errors, learnt.kept.sum(), refused


if __name__ == "__main__":
    results = defaultdict(list)
    for seed in range(SEEDS):
        rng = np.random.default_rng(seed)
        truth = sim.true_difficulty(rng)
        for name, intake in cases(truth, rng):
            results[name].append(outcome(intake, truth))
    print(f"{'Mean of the seeds':<30} Unscreened Screened   Kept Refused")
    for name, rows in results.items():
        raw, screened, kept, refused = np.mean(rows, axis=0)
        print(f"{name:<30} {raw:>10.2f} {screened:>8.2f} {kept:>6.0f} {refused:>7.0%}")
