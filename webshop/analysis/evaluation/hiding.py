"""Hiding answers, so that no model can tell a hidden yes from a no by how it looks."""

import numpy as np

from rasch.model import Bools, Floats, Indices
from webshop.recommenders.learned.learner import Model

FOLDS = 5
FEW = 13  # as many as the shop asks


def places(among: Bools, random: np.random.Generator) -> Indices:
    """Numbers each person's marked cells from 0, in a random order. The others come after."""
    return np.where(among, random.random(among.shape), 2).argsort(axis=1).argsort(axis=1)


def fifths_of_yeses(answers: Floats, random: np.random.Generator) -> list[Bools]:
    """Every yes is in exactly one, and each has a fifth of every person's."""
    yes = answers == 1
    fifth = (places(yes, random) + random.integers(FOLDS, size=(len(yes), 1))) % FOLDS
    return [yes & (fifth == each) for each in range(FOLDS)]


def blind_scores(model: Model, answers: Floats, turns: Indices, hides: Bools) -> Floats:
    """Turns x people x items. In its own turn, each answer in `hides` is blank.

    A model that saw a person's noes, and blanks for the hidden yeses, would win by ranking the
    blanks first. Blanking all noes at once would leave it nothing but yeses to go on. So they
    take turns, and a score counts only where its answer was blank: the others are NaN.
    """
    shown = [np.where(hides & (turns == turn), np.nan, answers) for turn in range(FOLDS)]
    return np.array([np.where(np.isnan(each), model.scores(each), np.nan) for each in shown])


def few_answers(answers: Floats, random: np.random.Generator) -> Floats:
    return np.where(places(~np.isnan(answers), random) < FEW, answers, np.nan)
