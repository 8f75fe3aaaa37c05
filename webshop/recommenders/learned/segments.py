"""Popularity among those on the same side of the median of two traits (Graus et al., 2018)."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import PersonLearner, Setting, Settings
from webshop.recommenders.learned.moments import cautious_shares, shares_toward
from webshop.recommenders.learned.neighbours import SMALLEST_GROUP
from webshop.recommenders.learned.splits import medians_of, sides

TRAITS = 2


@dataclass(frozen=True, eq=False)
class Segments:
    overall: Floats
    medians: Floats
    shares: Floats  # segments x items

    def scores(self, _answers: Floats, traits: Floats) -> Floats:
        """Someone whose segment is unknown gets the overall shares."""
        found: Floats = self.overall + _members(traits, self.medians) @ (self.shares - self.overall)
        return found


def _members(traits: Floats, medians: Floats) -> Floats:
    """People x segments, of 1 and 0."""
    count = len(medians)
    side = sides(traits[:, :count], medians)
    segments = product(*((trait, trait + count) for trait in range(count)))
    return np.column_stack([side[:, list(segment)].prod(axis=1) for segment in segments])


def train(answers: Floats, traits: Floats, settings: Settings, _seed: int) -> Segments:
    overall, medians = cautious_shares(answers), medians_of(traits[:, :TRAITS])
    members = _members(traits, medians)
    members *= members.sum(axis=0) >= SMALLEST_GROUP
    yes, asked = members.T @ (answers == 1), members.T @ ~np.isnan(answers)
    return Segments(overall, medians, shares_toward(overall, yes, asked, settings["prior_people"]))


LEARNER = PersonLearner(
    "Each item's share of yes in the person's segment, by median splits on the first two traits.",
    train,
    gives_probabilities=True,
    settings={"prior_people": Setting(30.0, 1.0, 1000.0)},
)
