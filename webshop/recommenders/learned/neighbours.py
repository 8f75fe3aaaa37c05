"""What like people said yes to, where likeness is by traits (Tkalcic et al., 2011) or by answers.

A neighbour is a group of like people, so that a model holds no one's own row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from rasch.model import Floats, Indices
from webshop.recommenders.learned.learner import PersonLearner, Setting, Settings
from webshop.recommenders.learned.moments import cautious_shares, shares_toward

SMALLEST_GROUP, MOST_GROUPS = 5, 128


@dataclass(frozen=True, eq=False)
class Neighbours:
    overall: Floats  # each item's share of yes
    mean: Floats  # of each feature that likeness goes by
    sd: Floats
    centres: Floats  # groups x features, in SDs
    yes: Floats  # groups x items, counted
    asked: Floats
    reach: float  # in SDs
    prior_people: float

    def scores(self, _answers: Floats, traits: Floats) -> Floats:
        """The share of yes, with each group weighted by its nearness on what is known."""
        known, own = ~np.isnan(traits), np.nan_to_num((traits - self.mean) / self.sd)
        # Squared distances, less the person's own length, which is the same for every group.
        squares = known @ (self.centres**2).T - 2 * own @ self.centres.T
        squares -= squares.min(axis=1, keepdims=True)
        weights = np.exp(-squares / (2 * self.reach**2)) * known.any(axis=1, keepdims=True)
        yes, asked = weights @ self.yes, weights @ self.asked
        return shares_toward(self.overall, yes, asked, self.prior_people)


@dataclass(frozen=True, eq=False)
class ByAnswers:
    neighbours: Neighbours

    def scores(self, answers: Floats, _traits: Floats) -> Floats:
        return self.neighbours.scores(answers, answers)


def train(answers: Floats, features: Floats, settings: Settings, _seed: int) -> Neighbours:
    known = ~np.isnan(features)
    counts = np.maximum(known.sum(axis=0), 1)
    mean = np.nansum(features, axis=0) / counts
    centred = np.nan_to_num(features - mean)
    sd = np.sqrt((centred**2).sum(axis=0) / counts)
    sd[sd < 1e-9] = 1
    placed, people = centred / sd, np.flatnonzero(known.any(axis=1))
    smallest = max(SMALLEST_GROUP, ceil(len(people) / MOST_GROUPS))
    groups = list(_groups(placed, people, smallest)) if len(people) >= smallest else [people[:0]]
    return Neighbours(
        cautious_shares(answers),
        mean,
        sd,
        np.array([placed[group].sum(axis=0) / max(len(group), 1) for group in groups]),
        np.array([(answers[group] == 1).sum(axis=0) for group in groups]),
        np.array([(~np.isnan(answers[group])).sum(axis=0) for group in groups]),
        settings["reach"],
        settings["prior_people"],
    )


def _groups(placed: Floats, people: Indices, smallest: int) -> Iterator[Indices]:
    """Halves them where they differ most, again and again. k-means would leave loners."""
    if len(people) < 2 * smallest:
        yield people
        return
    centred = placed[people] - placed[people].mean(axis=0)
    widest = np.linalg.eigh(centred.T @ centred)[1][:, -1]
    for half in np.array_split(people[np.argsort(centred @ widest, kind="stable")], 2):
        yield from _groups(placed, half, smallest)


SETTINGS = {"reach": Setting(1.0, 0.4, 6.0), "prior_people": Setting(20.0, 1.0, 300.0)}
BY_TRAITS = PersonLearner(
    "Each item's share of yes among people with like traits.",
    train,
    gives_probabilities=True,
    settings=SETTINGS,
)
BY_ANSWERS = PersonLearner(
    "Each item's share of yes among people with like answers.",
    lambda answers, _traits, settings, seed: ByAnswers(train(answers, answers, settings, seed)),
    gives_probabilities=True,
    settings=SETTINGS,
)
