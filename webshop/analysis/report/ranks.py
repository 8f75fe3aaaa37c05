"""A main effect tested on ranks, which no outlier can drive."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from webshop.analysis.report.estimates import Test
from webshop.analysis.report.terms import Term


def rank_test(values: Any, member: Any, people: Any | None, term: Term) -> Test | None:
    """`member` is rows x arms. `people` is given within subjects."""
    if term.levels is None:
        return None
    levels = np.unique(term.levels, return_inverse=True)[1][member.argmax(axis=1)]
    df = int(levels.max())
    if people is None:
        groups = [values[levels == level] for level in range(df + 1)]
        if df == 1:  # the same p as Kruskal and Wallis's
            u = stats.mannwhitneyu(groups[1], groups[0], use_continuity=False, method="asymptotic")
            return Test("Mann–Whitney", "U", float(u.statistic), (), float(u.pvalue))
        found = stats.kruskal(*groups)
        return Test("Kruskal–Wallis", "H", float(found.statistic), (df,), float(found.pvalue))
    # Rounded, so that equal means tie whatever the order of adding.
    means = pd.Series(values).groupby([people, levels]).mean().unstack().to_numpy()
    if df > 1:
        ranked = stats.friedmanchisquare(*means.round(9).T)
        return Test("Friedman", "χ²", float(ranked.statistic), (df,), float(ranked.pvalue))
    signed = stats.wilcoxon((means[:, 1] - means[:, 0]).round(9), method="approx")
    return Test("Wilcoxon signed-rank", "W", float(signed.statistic), (), float(signed.pvalue))
