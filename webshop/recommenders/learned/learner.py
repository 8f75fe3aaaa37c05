"""What every learned recommender takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Protocol, TypeVar

from rasch.model import Floats

Settings = Mapping[str, float]
Train = TypeVar("Train", covariant=True)
M = TypeVar("M", bound="PersonModel", covariant=True)


class Model(Protocol):
    """A dataclass of arrays and numbers, so that its fields are all there is to store."""

    def scores(self, answers: Floats) -> Floats:
        """People x items in and out; higher is likelier. No row depends on another."""


class Setting(NamedTuple):
    """Tuned on a log scale, in whole numbers if the default is one."""

    default: float
    low: float
    high: float


class PersonModel(Protocol):
    """A Model that may also know people x traits. It holds nothing about any one person."""

    def scores(self, answers: Floats, traits: Floats) -> Floats: ...


@dataclass(frozen=True)
class _Tunable(Generic[Train]):
    about: str
    train: Train
    gives_probabilities: bool
    settings: Mapping[str, Setting] = field(default_factory=dict)

    @property
    def defaults(self) -> Settings:
        return {name: setting.default for name, setting in self.settings.items()}


class Learner(_Tunable[Callable[[Floats, Settings, int], Model]]):
    def fit(self, answers: Floats, settings: Settings | None = None, seed: int = 0) -> Model:
        return self.train(answers, {**self.defaults, **(settings or {})}, seed)


class PersonLearner(_Tunable[Callable[[Floats, Floats, Settings, int], M]]):
    def fit(
        self, answers: Floats, traits: Floats, settings: Settings | None = None, seed: int = 0
    ) -> M:
        return self.train(answers, traits, {**self.defaults, **(settings or {})}, seed)
