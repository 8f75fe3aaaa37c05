"""Median splits of traits. In a table of people x traits, NaN is unknown."""

import numpy as np

from rasch.model import Floats


def medians_of(traits: Floats) -> Floats:
    known = (column[~np.isnan(column)] for column in traits.T)
    return np.array([np.median(each) if len(each) else 0.0 for each in known])


def sides(traits: Floats, medians: Floats) -> Floats:
    """Of 1 and 0: a column for being low on each trait, and then one for being high on each."""
    return np.hstack([traits <= medians, traits > medians]).astype(float)
