"""Ratings that change with the time since doing a measure, at known rates."""

import numpy as np
import pandas as pd

from webshop.analysis.report.fading import fading


def ratings(seed, high=0.0, low=0.0, households=200, apart=0.5):
    """Generous raters and good measures are also more recent, which a plain slope would take in."""
    rng, measures, each = np.random.default_rng(seed), 60, 8
    person = np.arange(households).repeat(each)
    measure = rng.random((households, measures)).argsort()[:, :each].ravel()
    good = measure % 2 == 0
    level = rng.normal(0, 0.3, households)[person] + np.where(good, apart, -apart)
    since = np.digitize(rng.normal(size=len(person)) - level / 2, [-0.7, 0, 0.7]) + 1
    felt = 3 + level + np.where(good, high, low) * (since - 2.5) + rng.normal(0, 0.6, len(person))
    table = {
        "participant_id": person,
        "measure_id": [f"m{n}" for n in measure],
        "rating": felt.round().clip(1, 5),
        "since": since * (rng.random(len(person)) > 0.2),
    }
    return pd.DataFrame(table).assign(round=1)


def fitted(table):
    return fading(table, table)
