"""What a comparison found."""

from dataclasses import dataclass

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import Settings

LOG_LOSS, NEW_AUC = "log_loss_from_13", "auc_new"


@dataclass(frozen=True, eq=False)
class Result:
    by_person: dict[str, Floats]  # for each metric; NaN where it is undefined
    coverage: float
    settings: list[Settings]  # as tuned in each fold

    @property
    def metrics(self) -> dict[str, float | None]:
        means = {
            name: None if np.isnan(values).all() else float(np.nanmean(values))
            for name, values in self.by_person.items()
        }
        return means | {"coverage": self.coverage}

    def lead_over(self, other: "Result", metric: str) -> tuple[float, float] | None:
        """The mean difference, person by person, and half the width of its 95% interval."""
        from scipy.stats import t

        gaps = self.by_person[metric] - other.by_person[metric]
        gaps = gaps[~np.isnan(gaps)]
        if len(gaps) < 2:
            return None
        error = gaps.std(ddof=1) / np.sqrt(len(gaps))
        return float(gaps.mean()), float(t.ppf(0.975, len(gaps) - 1) * error)
