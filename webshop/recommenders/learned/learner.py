"""What every learned recommender takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from rasch.model import Floats

Settings = Mapping[str, float]


class Model(Protocol):
    """A dataclass of arrays and numbers, so that its fields are all there is to store."""

    def scores(self, answers: Floats) -> Floats:
        """People x items in and out; higher is likelier. No row depends on another."""


class Setting(NamedTuple):
    """Tuned on a log scale, in whole numbers if the default is one."""

    default: float
    low: float
    high: float


@dataclass(frozen=True)
class Learner:
    about: str
    train: Callable[[Floats, Settings, int], Model]
    gives_probabilities: bool
    settings: Mapping[str, Setting] = field(default_factory=dict)

    @property
    def defaults(self) -> Settings:
        return {name: setting.default for name, setting in self.settings.items()}

    def fit(self, answers: Floats, settings: Settings | None = None, seed: int = 0) -> Model:
        return self.train(answers, {**self.defaults, **(settings or {})}, seed)
