"""Power against size, and the size at which it reaches a goal."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri
from scipy.stats import binomtest

from rasch.model import Floats

REDRAWS = 1000


@dataclass(frozen=True)
class Point:
    households: int
    studies: int
    detected: int

    @property
    def power(self) -> float:
        return self.detected / self.studies

    @property
    def interval(self) -> tuple[float, float]:
        low, high = binomtest(self.detected, self.studies).proportion_ci(method="wilson")
        return max(0, min(low, self.power)), max(high, self.power)


@dataclass(frozen=True)
class Needed:
    households: int
    low: int
    high: int | None  # None if it lies beyond the sizes that were tried


def needed(
    points: list[Point], goal: float, pool_error: Floats, rng: np.random.Generator
) -> Needed | None:
    """`pool_error` has factors by which the size would differ with other pools."""
    sizes, studies, power = np.array([(p.households, p.studies, p.power) for p in points]).T

    def crossing(shares: Floats) -> float:
        """A test's z grows with the root of the size, so that is where to interpolate."""
        rising = isotonic_regression((shares * studies + 0.5) / (studies + 1), weights=studies).x
        return float(np.interp(ndtri(goal), ndtri(rising), np.sqrt(sizes), right=np.inf)) ** 2

    if np.isinf(size := crossing(power)):
        return None
    again = rng.binomial(studies.astype(int), power, (REDRAWS, len(points))) / studies
    others = np.array([crossing(each) for each in again]) * rng.choice(pool_error, REDRAWS)
    low, high = np.quantile(others, [0.025, 0.975], method="nearest")
    return Needed(rounded(size), rounded(low, up=False), None if np.isinf(high) else rounded(high))


def rounded(size: float, *, up: bool = True) -> int:
    """To two figures, which is all that a simulation can vouch for."""
    step: int = 10 ** max(floor(log10(max(size, 1))) - 1, 0)
    return (ceil if up else floor)(round(size / step, 6)) * step
