"""Tables drawn from a known model, shaped like a study's."""

import numpy as np
import pandas as pd

FACTORS = {"effort": "e", "support": "s", "satisfaction": "c"}
ITEMS = [f"{letter}{number}" for letter in FACTORS.values() for number in (1, 2, 3, 4)]
MEASUREMENT = """
effort =~ e1 + e2 + e3 + e4
support =~ s1 + s2 + s3 + s4
satisfaction =~ c1 + c2 + c3 + c4
"""
STUDY = f"""{MEASUREMENT}
effort ~ a*tailored + ranked + owner
support ~ b*effort
satisfaction ~ c*support
chosen ~ d*support + tailored
difficulty ~ support + ranked
indirect := a*b*c
more := a*b*d
"""
TRUE = {"a": -0.44 * 0.8, "b": -0.77, "c": 0.75, "d": 0.5}
SEVEN = [-1.9, -1.3, -0.7, -0.1, 0.5, 1.2]


def study(n, seed=0, cuts=SEVEN):
    """Each item has variance 1 given the covariates. Without `cuts` the items are continuous."""
    rng = np.random.default_rng(seed)
    table = {name: rng.integers(2, size=n) for name in ("tailored", "ranked", "owner")}
    effort = TRUE["a"] * table["tailored"] + 0.1 * table["owner"] + rng.normal(0, 0.8, n)
    support = TRUE["b"] * effort + rng.normal(0, 0.8 * np.sqrt(1 - TRUE["b"] ** 2), n)
    satisfaction = TRUE["c"] * support + rng.normal(0, 0.8 * np.sqrt(1 - TRUE["c"] ** 2), n)
    for letter, factor in zip(FACTORS.values(), (effort, support, satisfaction), strict=True):
        for number, loading in enumerate((1, 0.9, -0.8, 1.05), 1):
            item = loading * factor + rng.normal(0, np.sqrt(1 - 0.64 * loading**2), n)
            table[f"{letter}{number}"] = np.digitize(item, cuts) + 1 if cuts else item
    table["chosen"] = rng.poisson(np.maximum(4 + TRUE["d"] * support, 0))
    table["difficulty"] = -0.3 * support + rng.normal(0, 0.7, n)
    table["age"] = rng.normal(50, 15, n) + 3 * effort
    return pd.DataFrame(table)
