"""One way to fit a recommender, whether or not it uses traits."""

from collections.abc import Callable
from dataclasses import dataclass

from rasch.model import Floats
from webshop.recommenders.learned import LEARNERS, PERSON_LEARNERS
from webshop.recommenders.learned.learner import (
    Learner,
    Model,
    PersonLearner,
    PersonModel,
    Settings,
)

AnyLearner = Learner | PersonLearner[PersonModel]
ALL: dict[str, AnyLearner] = {**LEARNERS, **PERSON_LEARNERS}


@dataclass(frozen=True, eq=False)
class _Knowing:
    model: PersonModel
    traits: Floats

    def scores(self, answers: Floats) -> Floats:
        return self.model.scores(answers, self.traits)


def fit(
    learner: AnyLearner, answers: Floats, traits: Floats, settings: Settings, seed: int
) -> Callable[[Floats], Model]:
    """Give the result the traits of the people to score."""
    if isinstance(learner, Learner):
        plain = learner.fit(answers, settings, seed)
        return lambda _traits: plain
    model = learner.fit(answers, traits, settings, seed)
    return lambda own: _Knowing(model, own)
