"""Households that have been through every arm with the same luck, to draw whole studies from.

Chance differences between a pool's arms would pass for an effect in every study drawn from it.
Giving each household every arm cancels most of them.
"""

from collections.abc import Callable

import numpy as np

from rasch.model import Floats, Indices
from webshop.analysis.report.members import household_means
from webshop.analysis.report.outcomes import PER_HOUSEHOLD, outcomes_of
from webshop.analysis.report.sample import assigned, included
from webshop.designs.orders import block
from webshop.journey.assign import stratum_of
from webshop.simulation.tables import tables_of
from webshop.simulation.unstored import UnstoredStudy

NEEDED = {
    "participant_id",
    "household_id",
    "arm",
    "round",
    "turn",
    "ability",
    "excluded",
    "follow_up_answered_at",
}
BATCH = 100
# Households x shops x outcomes, and what each household was assigned: an arm, or within subjects an
# order. Its shops are then in the design's order of arms.
Sample = tuple[Floats, Indices]


class Pool:
    def __init__(self, study: UnstoredStudy) -> None:
        self._study, self.design = study, study.population.design
        self.outcomes = outcomes_of(self.design)
        self._arms = {arm.name: n for n, arm in enumerate(self.design.arms)}
        options = [tuple(arms) for arms in block(self.design)]
        self._options = list(dict.fromkeys(options))
        if self.design.assignment.method in ("link", "list"):  # simulated as evenly used
            options = self._options
        self._block = np.array([self._options.index(each) for each in options])
        shape = (0, len(self._options), len(options[0]), len(self.outcomes))
        self._values = np.empty(shape)  # NaN where it is not analysed
        self._strata: list[int] = []  # 0 for those who leave before assignment
        self._finished: list[float] = []
        self.shops_each = shape[1] * shape[2]

    def __len__(self) -> int:
        return len(self._values)

    @property
    def finishing(self) -> float:
        return float(np.mean(self._finished))

    def grow(self, size: int, progress: Callable[[], None]) -> None:
        while len(self) < size:
            self._values = np.concatenate([self._values, self._batch(len(self) + 1)])
            progress()
        self._stratum = np.array(self._strata)

    def study(self, households: int, rng: np.random.Generator) -> Sample:
        """So many who consent, of whom those that get so far are assigned as designed."""
        drawn = rng.integers(len(self), size=households)
        stratum, place = self._stratum[drawn], rng.integers(len(self._block), size=households)
        if self.design.assignment.method == "blocks":
            for own in (stratum == n + 1 for n in range(self.design.assignment.strata)):
                count, length = int(own.sum()), len(self._block)
                place[own] = rng.random((count // length + 1, length)).argsort().ravel()[:count]
        return self._values[drawn, self._block[place]], self._block[place]

    def in_every_arm(self, households: Indices) -> Sample:
        """Each of them once for each place in a block."""
        options = np.tile(self._block, len(households))
        return self._values[households.repeat(len(self._block)), options], options

    def _batch(self, first: int) -> Floats:
        population, count = self._study.population, len(self._options)
        cases, places = [], np.bincount(self._block)
        for n in range(BATCH):
            for option, arms in enumerate(self._options):
                own = self._study.household(first + n, list(arms))
                for case in own:
                    case.participant.id = case.participant.household_id = n * count + option
                cases += own
                self._finished += [any(case.trial.finished_at for case in own)] * places[option]
            trial, strata = own[0].trial, self.design.assignment.strata
            reached = trial.arm and trial.ability is not None
            self._strata.append(
                stratum_of(trial.ability or 0, population.stock.scale, strata) if reached else 0
            )
        columns = [outcome.column for outcome in self.outcomes]
        tables = tables_of(cases, self._study, {*NEEDED, *PER_HOUSEHOLD, *columns})
        rows = household_means(included(assigned(tables, self.design)), columns, self.design)
        values = np.full((BATCH, *self._values.shape[1:]), np.nan)
        household, given = np.divmod(rows["participant_id"].to_numpy(int), count)
        shop = rows["arm"].map(self._arms).to_numpy(int) * self.design.assignment.within_subjects
        values[household, given, shop] = rows[columns].astype(float).to_numpy()
        return values
