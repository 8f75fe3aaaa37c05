"""One ability a person and one difficulty an item."""

from dataclasses import dataclass

import numpy as np

import rasch
from rasch.model import Floats
from webshop.errors import UserError
from webshop.recommenders.learned.learner import Learner, Settings

# Weak, but they give a place to an item that everyone, or no one, said yes to.
DIFFICULTY_PRIOR = (0.0, 3.0)
ABILITY_SD_PRIOR = (1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Rasch:
    difficulty: Floats
    ability_sd: float

    def scores(self, answers: Floats) -> Floats:
        people = rasch.ability(answers, self.difficulty, "eap", self.ability_sd)
        # Averaging over an uncertain ability flattens the curve, by about this much.
        flatter = np.sqrt(1 + np.pi / 8 * people.se**2)[:, None]
        logit = (people.estimate[:, None] - self.difficulty) / flatter
        chance: Floats = 1 / (1 + np.exp(-logit))
        return chance


def train(answers: Floats, _settings: Settings, _seed: int) -> Rasch:
    if np.isnan(answers).all():
        return Rasch(np.full(answers.shape[1], DIFFICULTY_PRIOR[0]), ABILITY_SD_PRIOR[0])
    scale = rasch.calibrate(answers, prior=DIFFICULTY_PRIOR, ability_sd_prior=ABILITY_SD_PRIOR)
    if not scale.converged:
        raise UserError("The Rasch model cannot be fitted to these answers.")
    return Rasch(np.nan_to_num(scale.difficulty, nan=DIFFICULTY_PRIOR[0]), scale.ability_sd)


LEARNER = Learner(
    "One ability a person. It orders the items alike for everyone, and moves only the chances.",
    train,
    gives_probabilities=True,
)
