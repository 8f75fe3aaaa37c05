"""Items' shares of yes and their covariances, among those who were asked."""

import numpy as np

from rasch.model import Floats


def shares(answers: Floats) -> Floats:
    """With half a yes and half a no added, so never 0 or 1, and a half where no one answered."""
    found: Floats = ((answers == 1).sum(axis=0) + 0.5) / ((~np.isnan(answers)).sum(axis=0) + 1)
    return found


def covariances(answers: Floats, doubters: float = 1) -> Floats:
    """Each pair as if `doubters` more people had answered both, and shown no relation."""
    asked = (~np.isnan(answers)).astype(float)
    centred = np.nan_to_num(answers - shares(answers))
    found: Floats = centred.T @ centred / (asked.T @ asked + doubters)
    return found


def correlations(answers: Floats) -> Floats:
    share = shares(answers)
    sd = np.sqrt(share * (1 - share))
    found: Floats = np.clip(covariances(answers) / np.outer(sd, sd), -1, 1)
    return found
