"""Items' shares of yes and their covariances, among those who were asked."""

import numpy as np

from rasch.model import Floats


def shares(answers: Floats) -> Floats:
    """With half a yes and half a no added, so never 0 or 1, and a half where no one answered."""
    found: Floats = ((answers == 1).sum(axis=0) + 0.5) / ((~np.isnan(answers)).sum(axis=0) + 1)
    return found


def cross_products(answers: Floats) -> tuple[Floats, Floats]:
    """For each pair, the sum of its centred products, and how many people answered both."""
    asked = (~np.isnan(answers)).astype(float)
    centred = np.nan_to_num(answers - shares(answers))
    return centred.T @ centred, asked.T @ asked


def correlations(answers: Floats) -> Floats:
    share = shares(answers)
    sd = np.sqrt(share * (1 - share))
    products, people = cross_products(answers)
    found: Floats = np.clip(products / (people + 1) / np.outer(sd, sd), -1, 1)
    return found


def shares_toward(expected: Floats | float, yes: Floats, asked: Floats, weight: float) -> Floats:
    """As if `weight` more people had answered as expected."""
    found: Floats = (yes + weight * expected) / (asked + weight)
    return found


def cautious_shares(answers: Floats) -> Floats:
    """For where yes is rare: an item that few have seen is like the average one, not at a half."""
    yes, asked = (answers == 1).sum(axis=0), (~np.isnan(answers)).sum(axis=0)
    return shares_toward((yes.sum() + 0.5) / (asked.sum() + 1), yes, asked, weight=5)
