"""Generated tables of households whose members answer alike."""

import numpy as np
import pandas as pd

from tests.support.studies import edited
from webshop.simulation.respondent import HOUSEMATES

TOGETHER = edited("together")
SATISFIED = "choice_satisfaction_score"


def members(seed, households=90, alike=0.6):
    """No arm has any effect. `alike` is the correlation of two members' normal scores."""
    rng = np.random.default_rng(seed)
    sizes = 1 + rng.choice(len(HOUSEMATES), households, p=HOUSEMATES)
    home = np.arange(households).repeat(sizes)

    def normal():
        shared, own = rng.normal(size=households)[home], rng.normal(size=len(home))
        return alike**0.5 * shared + (1 - alike) ** 0.5 * own

    chosen, answered = rng.poisson(np.exp(1.2 + 0.5 * normal())), normal() > 0
    columns = {
        "participant_id": np.arange(len(home)),
        "household_id": home,
        "arm": np.array([arm.name for arm in TOGETHER.arms])[home % len(TOGETHER.arms)],
        "turn": 1,
        "n_chosen": chosen,
        "answered": answered.astype(float),
        "done_per_household": rng.binomial(chosen, 0.4) * answered,
    }
    scores = ("ability", SATISFIED, "assertiveness_score", "cooperativeness_score")
    return pd.DataFrame(columns | {name: normal() for name in scores})
