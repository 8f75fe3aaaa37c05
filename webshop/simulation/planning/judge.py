"""The report's verdict on one drawn study, without the rest of its report."""

import numpy as np

from rasch.model import Floats
from webshop.analysis.report.by_arm import ALPHA
from webshop.analysis.report.estimates import Test, holm
from webshop.analysis.report.means import Means, means_of
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import PER_HOUSEHOLD, outcomes_of
from webshop.analysis.report.terms import terms_of
from webshop.designs.schema import Design
from webshop.simulation.planning.pool import Sample
from webshop.simulation.planning.question import Question


class Judge:
    def __init__(self, design: Design, question: Question) -> None:
        self._outcomes, terms = outcomes_of(design), terms_of(design)
        column = PER_HOUSEHOLD.get(question.outcome, question.outcome)
        self._place = [each.column for each in self._outcomes].index(column)
        self._term = [each.name for each in terms].index(question.term)
        self._contrasts = [np.array([each.weights for each in term.tested]) for term in terms]
        self._arms = [arm.name for arm in design.arms]
        self._repeated = design.assignment.within_subjects
        self.outcome, self.term = self._outcomes[self._place], terms[self._term]
        self.primary = self._place == 0
        self._family = [0] if self.primary else range(1, len(self._outcomes))
        self.family_size = len(self._family) * len(terms)

    def test(self, sample: Sample) -> Test | NoResult:
        return attempt(lambda: self._means(sample, self._place).test(self._contrasts[self._term]))

    def detects(self, sample: Sample) -> tuple[bool, bool]:
        """With the correction, and without. Most studies are settled without the other tests."""
        test = self.test(sample)
        if isinstance(test, NoResult) or test.p >= ALPHA:
            return False, False
        return test.p * self.family_size < ALPHA or self.corrected(sample) < ALPHA, True

    def corrected(self, sample: Sample) -> float:
        found: dict[tuple[int, int], float] = {}
        for place in self._family:
            if not isinstance(tests := attempt(self._tests, sample, place), NoResult):
                found |= {(place, term): test.p for term, test in enumerate(tests)}
        corrected = dict(zip(found, holm(list(found.values())), strict=True))
        return corrected.get((self._place, self._term), 1.0)

    def by_arm(self, sample: Sample, place: int | None = None) -> list[Floats]:
        values = sample[0][:, :, self._place if place is None else place]
        known = ~np.isnan(values).any(axis=1)
        if self._repeated:
            return list(values[known].T)
        return [values[known & (sample[1] == arm), 0] for arm in range(len(self._arms))]

    def _tests(self, sample: Sample, place: int) -> list[Test]:
        means = self._means(sample, place)
        return [means.test(contrasts) for contrasts in self._contrasts]

    def _means(self, sample: Sample, place: int) -> Means:
        groups, outcome = self.by_arm(sample, place), self._outcomes[place]
        by_name = dict(zip(self._arms, groups, strict=True))
        return means_of(
            by_name, repeated=self._repeated, counts=outcome.counts, skewed=outcome.skewed
        )
