"""Within subjects: whether the primary outcome depends on the turn, whatever the arm."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from webshop.analysis.report.by_arm import require_answers
from webshop.analysis.report.comparisons import complete_rows, digits_for
from webshop.analysis.report.estimates import Estimate, Test
from webshop.analysis.report.means import means_of
from webshop.analysis.report.outcomes import outcomes_of
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Order:
    households: int
    means: list[float]  # for each turn, as if the arms were alike
    last_less_first: Estimate
    test: Test
    digits: int


def order_effect(rows: pd.DataFrame, design: Design) -> Order:
    """Each arm's mean is taken out first, or the arms' effect would count as error."""
    outcome = outcomes_of(design)[0]
    require_answers(rows, outcome)
    rows, _ = complete_rows(rows, [outcome.column, "turn"], design)
    values, count = rows[outcome.column].astype(float), len(design.arms)
    values = values - values.groupby(rows["arm"]).transform("mean") + values.mean()
    turns = {f"turn {n}": values[rows["turn"] == n].to_numpy() for n in range(1, count + 1)}
    means = means_of(turns, repeated=True, counts=False, skewed=False)
    against_first = np.eye(count)[1:] - np.eye(count)[0]
    return Order(
        int(means.n[0]),
        means.values.tolist(),
        means.estimate(against_first[-1]),
        means.test(against_first),
        digits_for(values.std()),
    )
