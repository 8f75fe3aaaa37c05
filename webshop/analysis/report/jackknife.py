"""Standard errors for a structural model that hold in a small study.

WLSMV's own are too small there for paths between factors: see docs/reference/report.md.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from webshop.analysis.report import thresholds
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.structural.fitting import Fit

KEY = ["lhs", "op", "rhs"]
ERRORS = {"est": "se", "std.all": "se.std.all", "std.nox": "se.std.nox"}


def jackknifed(fit: Fit, table: pd.DataFrame, refit: Callable[[pd.DataFrame], Fit]) -> Fit:
    """Refits without each group of households in turn. The errors come with their `df`."""
    groups = thresholds.JACKKNIFE_GROUPS
    group, rows = np.arange(len(table)) % groups, fit.estimates.set_index(KEY)
    refits = [attempt(refit, table[group != each]) for each in range(groups)]
    found = [r.estimates.set_index(KEY).reindex(rows.index) for r in refits if isinstance(r, Fit)]
    if len(found) < thresholds.JACKKNIFE_REFITS:
        raise NoResult("The model's solution hangs on a few households, so it has no sure errors.")
    spread = np.std([each[list(ERRORS)].to_numpy(float) for each in found], axis=0, ddof=1)
    errors = dict(zip(ERRORS.values(), (spread * (groups - 1) / groups**0.5).T, strict=True))
    errors["se"] = np.where(rows["se"] > 0, errors["se"], 0)  # not the rounding in what is fixed
    estimates = rows.assign(**{"se.wlsmv": rows["se"]}, **errors, df=len(found) - 1)
    stale = ["z", "pvalue", "ci.lower", "ci.upper"]
    return replace(fit, estimates=estimates.drop(columns=stale).reset_index())
