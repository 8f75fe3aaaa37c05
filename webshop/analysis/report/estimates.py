"""An estimate with its interval, and a test."""

from dataclasses import dataclass
from math import exp, inf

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
