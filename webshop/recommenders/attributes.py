"""How good each measure is on each attribute, from 0 to 1. See docs/reference/recommenders.md."""

from functools import lru_cache

import numpy as np

from rasch.model import Floats
from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.catalogue.savings import middle_cost, payback_years, saving_of

ATTRIBUTES = ("saving", "cost", "payback", "effort", "comfort", "climate")
HALVING_PAYBACK_YEARS = 10
EASE = {"quick": 1, "habit": 2 / 3, "diy": 1 / 3, "installer": 0}  # a habit has to be kept up
COMFORT = {"less": 0, "same": 0.5, "more": 1}


@lru_cache(maxsize=256)
def attribute_values(catalogue: Catalogue, home: Home) -> Floats:
    """Measures x ATTRIBUTES."""
    measures = catalogue.measures
    savings = [saving_of(measure, home) for measure in measures]
    prices = [middle_cost(measure, home) for measure in measures]
    payback = np.array(list(map(payback_years, prices, savings)))
    return np.column_stack(
        [
            _on_log_scale([saving.money for saving in savings]),
            1 - _on_log_scale(prices),
            0.5 ** (payback / HALVING_PAYBACK_YEARS),
            [EASE[measure.effort] for measure in measures],
            [COMFORT[measure.comfort] for measure in measures],
            _on_log_scale([saving.co2 for saving in savings]),
        ]
    )


def sorted_by(measures: list[str], column: str, catalogue: Catalogue, home: Home) -> list[str]:
    """Best first, or with a minus before the attribute, worst first. Ties keep their order."""
    values = attribute_values(catalogue, home)[:, ATTRIBUTES.index(column.removeprefix("-"))]
    value = dict(zip(catalogue.by_id, values.tolist(), strict=True))
    return sorted(measures, key=value.__getitem__, reverse=column[0] != "-")


def _on_log_scale(amounts: list[float]) -> Floats:
    """On a straight one, a heat pump would leave every other measure near zero."""
    logs = np.log1p(np.maximum(amounts, 0))
    scaled: Floats = (logs - logs.min()) / (np.ptp(logs) or 1)
    return scaled
