"""What either estimator hands on."""

from dataclasses import dataclass, field

import numpy as np

from webshop.analysis.structural.arrays import Array


@dataclass(frozen=True)
class Solution:
    theta: Array  # the free loadings, paths, variances and covariances
    vcov: Array  # of `theta`, then `locations`
    given: Array  # the covariates' covariance
    fit: dict[str, float]
    # WLSMV only: the sample's thresholds and intercepts, and the response that each belongs to.
    locations: Array = field(default_factory=lambda: np.empty(0))
    owners: Array = field(default_factory=lambda: np.empty(0, int))
    warnings: list[str] = field(default_factory=list)
