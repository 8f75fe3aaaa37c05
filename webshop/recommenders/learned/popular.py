"""The same list for everyone."""

from dataclasses import dataclass

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import Learner, Settings
from webshop.recommenders.learned.moments import shares


@dataclass(frozen=True, eq=False)
class Popular:
    share: Floats

    def scores(self, answers: Floats) -> Floats:
        return np.tile(self.share, (len(answers), 1))


def train(answers: Floats, _settings: Settings, _seed: int) -> Popular:
    return Popular(shares(answers))


LEARNER = Learner(
    "Each item's share of yes, the same for everyone.", train, gives_probabilities=True
)
