"""How well the questionnaire measures: each scale's consistency, and how far the scales differ."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from webshop.analysis.report import thresholds
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.structure import fit_model
from webshop.analysis.report.variables import factor_name, measurement_model
from webshop.analysis.structural.fitting import Fit
from webshop.designs.questionnaires import LikertScale
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Alpha:
    value: float
    low: float
    high: float
    n: int


@dataclass(frozen=True)
class Factor:
    loadings: dict[str, float]

    @property
    def omega(self) -> float:
        """Of the latent responses behind the ratings, so a little above that of their mean."""
        common = sum(self.loadings.values()) ** 2
        return common / (common + sum(1 - each**2 for each in self.loadings.values()))

    @property
    def ave(self) -> float:
        return sum(each**2 for each in self.loadings.values()) / len(self.loadings)


@dataclass(frozen=True)
class Overlap:
    scales: tuple[str, str]
    correlation: float
    root_ave: float  # the smaller of the two
    htmt: float

    @property
    def distinct(self) -> bool:
        """By Fornell and Larcker's rule, and by an HTMT under .85."""
        return abs(self.correlation) < self.root_ave and self.htmt < 0.85


@dataclass(frozen=True)
class Factors:
    fit: Fit
    by_scale: dict[str, Factor]
    overlaps: list[Overlap]


@dataclass(frozen=True)
class Reliability:
    alphas: dict[str, Alpha | NoResult]
    factors: Factors | NoResult


def reliability(table: pd.DataFrame, design: Design) -> Reliability:
    """`table` has its reversed statements turned round."""
    alphas = {scale.name: attempt(_alpha, table, scale) for scale in design.scales}
    return Reliability(alphas, attempt(_factors, table, design))


def _alpha(table: pd.DataFrame, scale: LikertScale) -> Alpha:
    """With Feldt's interval."""
    ratings = table[list(scale.items)].dropna().astype(float)
    n, k = ratings.shape
    if k < 2:
        raise NoResult("It has one statement.")
    if n < thresholds.FOR_ALPHA:
        raise NoResult("Too few people have answered it.")
    if constant := [item for item in ratings if ratings[item].nunique() == 1]:
        raise NoResult(f"Everyone gave the same answer to {', '.join(constant)}.")
    if not (total := ratings.sum(axis=1).var()):
        raise NoResult("Everyone has the same score.")
    alpha = k / (k - 1) * (1 - ratings.var().sum() / total)
    low, high = 1 - (1 - alpha) * stats.f.ppf([0.975, 0.025], n - 1, (n - 1) * (k - 1))
    return Alpha(float(alpha), float(low), float(high), n)


def _factors(table: pd.DataFrame, design: Design) -> Factors:
    if not (model := measurement_model(design)):
        raise NoResult("No scale has more than one statement.")
    fit = fit_model(model, table, design, jackknife=False)  # no errors are shown
    standardised = fit.estimates.set_index(["lhs", "op", "rhs"])["std.all"].to_dict()
    items = {scale.name: list(scale.items) for scale in design.scales if len(scale.items) > 1}
    by_scale = {
        name: Factor({item: standardised[factor_name(name), "=~", item] for item in own})
        for name, own in items.items()
    }
    observed = table[[item for own in items.values() for item in own]].dropna().astype(float)
    sizes = observed.corr().abs()

    def within(name: str) -> float:
        own = sizes.loc[items[name], items[name]].to_numpy()
        return float(own[np.triu_indices(len(own), 1)].mean())

    def overlap(one: str, other: str) -> Overlap:
        between = float(sizes.loc[items[one], items[other]].to_numpy().mean())
        return Overlap(
            (one, other),
            standardised[factor_name(one), "~~", factor_name(other)],
            min(by_scale[one].ave, by_scale[other].ave) ** 0.5,
            between / (within(one) * within(other)) ** 0.5,
        )

    return Factors(fit, by_scale, [overlap(*pair) for pair in combinations(items, 2)])
