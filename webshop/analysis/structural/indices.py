"""Fit indices that follow from a chi-square and its baseline's."""

import math

from scipy.optimize import brentq
from scipy.special import chdtrc, chndtr


def indices(
    chisq: float, df: int, baseline: float, baseline_df: int, n: float, suffix: str = ""
) -> dict[str, float]:
    chisq = max(chisq, 0.0) if df else 0.0
    misfit = max(chisq - df, 0)
    worst = max(baseline - baseline_df, misfit)
    room = (baseline - baseline_df) * df

    def rmsea(noncentrality: float) -> float:
        return math.sqrt(noncentrality / (n * df)) if df else 0.0

    def bound(share: float) -> float:
        if not df or chndtr(chisq, df, 0) < share:
            return 0.0
        return rmsea(brentq(lambda each: chndtr(chisq, df, each) - share, 0, 2 * chisq + 50))

    measures = {
        "chisq": chisq,
        "df": df,
        "pvalue": float(chdtrc(df, chisq)) if df else math.nan,
        "baseline.chisq": baseline,
        "baseline.df": baseline_df,
        "cfi": 1 - misfit / worst if worst else 1.0,
        "tli": 1 - (chisq - df) * baseline_df / room if room else 1.0,
        "rmsea": rmsea(misfit),
        "rmsea.ci.lower": bound(0.95),
        "rmsea.ci.upper": bound(0.05),
    }
    return {name + suffix: value for name, value in measures.items()}
