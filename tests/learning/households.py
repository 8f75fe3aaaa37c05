"""Simulated households that answer 7 adaptive questions, honestly or not."""

from functools import cache

import numpy as np

import rasch
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.savings import plan_saving
from webshop.catalogue.scale import starting_scale
from webshop.studies.intake import Intake

CATALOGUE = builtin_catalogue()
BASE = starting_scale(CATALOGUE)
START, START_SE = (np.array(list(each.values())) for each in (BASE.difficulty, BASE.se))
MONEY = np.array([plan_saving([m], CATALOGUE.reference_home).money for m in CATALOGUE.measures])
ASKER = rasch.Adaptive(START, BASE.ability_sd, weight=np.sqrt(1 + MONEY))
CHANCE_OF_YES = {"coin flips": 0.5, "all yes": 1.0, "all no": 0.0, "70% yes": 0.7}


def true_difficulty(rng):
    """Off by an RMSE of 1 logit, and more where the starting value is less sure."""
    error = rng.normal(0, START_SE)
    return START + error / np.sqrt(np.mean(error**2))


def ask(chances, rng):
    """From each household's chance of a yes to each measure. A quarter never apply to it."""
    table = np.full(chances.shape, np.nan)
    for row, chance in zip(table, chances, strict=True):
        answers, never = {}, rng.choice(len(row), len(row) // 4, replace=False).tolist()
        for _ in range(7):
            item = ASKER.next_item(answers, rng, never)
            row[item] = answers[item] = float(rng.random() < chance[item])
    return table


def honest(count, truth, rng, mean=0.0, sd=1.3):
    return ask(rasch.probability(rng.normal(mean, sd, count), truth), rng)


@cache
def careless(kind, count):
    return ask(np.full((count, len(START)), CHANCE_OF_YES[kind]), np.random.default_rng(99))


def arriving(real, others, rng, *, bursts, fast=False):
    """The others come in three bursts, or spread evenly among the real ones."""
    times = rng.choice(rng.random(3), len(others)) if bursts else rng.random(len(others))
    order = np.argsort(np.append(rng.random(len(real)), times), kind="stable")
    return intake(np.vstack([real, others])[order], hurried=(order >= len(real)) & fast)


def intake(table, hurried=None):
    hurried = np.zeros(len(table), bool) if hurried is None else hurried
    everyone = np.ones(len(table), bool)
    return Intake(tuple(CATALOGUE.by_id), ~np.isnan(table), table == 1, hurried, everyone)


def error(scale, truth):
    return np.sqrt(np.mean((list(scale.difficulty.values()) - truth) ** 2))
