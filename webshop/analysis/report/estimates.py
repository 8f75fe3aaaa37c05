"""An estimate with its interval, and a test."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, inf

import numpy as np
from scipy.special import stdtr, stdtrit


@dataclass(frozen=True)
class Estimate:
    """With a 95% interval."""

    value: float
    low: float
    high: float
    p: float
    se: float

    @classmethod
    def of(cls, value: float, se: float, df: float = inf) -> "Estimate":
        reach = float(stdtrit(df, 0.975)) * se
        p = 2 * float(stdtr(df, -abs(value) / se)) if se else 1.0
        return cls(float(value), float(value - reach), float(value + reach), p, float(se))

    @property
    def as_ratio(self) -> "Estimate":
        """From a logarithm, whose standard error it keeps."""
        return Estimate(exp(self.value), exp(self.low), exp(self.high), self.p, self.se)


@dataclass(frozen=True)
class Test:
    __test__ = False  # not pytest's

    name: str
    symbol: str
    statistic: float
    df: tuple[float, ...]
    p: float


def holm(p: Sequence[float]) -> list[float]:
    """statsmodels' own collects garbage on every call, which would be half of a report's time."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(np.take(p, order) * np.arange(len(p), 0, -1))
    return [min(float(each), 1) for each in corrected]
