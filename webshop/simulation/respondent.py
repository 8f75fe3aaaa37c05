"""How one simulated household answers and chooses. No database."""

from collections.abc import Sequence
from math import exp

import numpy as np

import rasch
from rasch.model import Floats
from webshop.catalogue.home import HomeAnswers
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import Measure
from webshop.designs.arms import Arm
from webshop.designs.questionnaires import (
    AttentionCheck,
    ChoiceField,
    Field,
    LikertScale,
    NumberField,
)
from webshop.designs.schema import Design
from webshop.models.judgements import Reply
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Stock
from webshop.recommenders.prospects import FOLLOW_THROUGH
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.effects import Paths, State
from webshop.simulation.tastes import Tastes

DOES_NOT_APPLY = 0.05
MEAN_CHOSEN, CHOSEN_SHAPE = 4, 3  # a negative binomial
ATTENTION_CARDS = 10  # attention falls by a factor of e over this many
LOADING = 0.75
HARDSHIP = 0.1
OPENS_DETAILS = 0.3
CARELESS_NOISE = 10
HOUSEMATES = (0.2, 0.6, 0.15, 0.05)  # the chance that none join, one, two or three
MOST_PUSH = 50  # far past certainty, and short of an overflow


def has_tastes(design: Design) -> bool:
    """With only whole lists and no intake, they would be only noise."""
    return not design.parts <= {"list", "three-lists"}


class Population:
    """What all of a simulation's households share."""

    def __init__(self, design: Design, stock: Stock, assumptions: Assumptions) -> None:
        self.design, self.stock, self.assumptions = design, stock, assumptions
        self.paths = Paths(design, assumptions.effects)


class Respondent:
    def __init__(
        self, population: Population, number: int, member: int = 0, shared: Floats | None = None
    ) -> None:
        """`member` is 0 for whoever comes first from the household with that number.

        `shared` is the part of its traits that it has in common with that first member.
        """
        self.assumptions = assumptions = population.assumptions
        self.scale = scale = population.stock.scale
        self.number, self.member, self._fresh_starts = number, member, 0
        self._population = population
        self.start_afresh()
        self.ability = self.rng.normal(scale.ability_mean, scale.ability_sd)
        self.fewest_chosen = 0
        self.careless = self.happens(assumptions.careless)
        self._paths, self._states = population.paths, dict[str, State]()
        trials = len(population.design.arms) if population.design.for_each_arm else 1
        noise = self.rng.normal(size=(1 + trials, len(self._paths.traits)))
        steady = assumptions.consistency
        self._shared = noise[0] if shared is None else shared
        self._noise = steady**0.5 * self._shared + (1 - steady) ** 0.5 * noise[1:]
        self._noise[:, self._paths.steady] = self._noise[0, self._paths.steady]
        self.tastes = None
        if has_tastes(population.design):
            own = self._state(None)[0]
            traits = [own[scale.name] for scale in population.design.traits]
            catalogue = population.stock.catalogue
            self.tastes = Tastes(catalogue, self.rng, traits, assumptions.traits_matter)

    def housemates(self) -> list["Respondent"]:
        """Those who take up its invitation. Their tastes owe nothing to its own."""
        count = self.rng.choice(len(HOUSEMATES), p=HOUSEMATES)
        return [
            Respondent(self._population, self.number, n + 1, self._shared) for n in range(count)
        ]

    def start_afresh(self) -> None:
        """A new stream of luck. After a shop, that makes the rest the same in every arm."""
        self._fresh_starts += 1
        key = [self.assumptions.seed, self.number, self.member]
        self.rng = np.random.default_rng(
            np.random.SeedSequence(key, spawn_key=[self._fresh_starts])
        )

    def happens(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def seconds(self, usual: float) -> float:
        return usual * self.rng.lognormal(0, 0.3) * (0.15 if self.careless else 1)

    def pick(self, options: list[str]) -> str:
        return options[self.rng.integers(len(options))]

    def home(self, homes: Homes) -> HomeAnswers:
        kind = [self.pick(list(each)) for each in (homes.dwellings, homes.ages, homes.heating)]
        has = tuple(name for name in homes.tick_boxes if self.happens(0.4))
        owns, people = self.happens(0.55), int(self.rng.integers(1, 6))
        concerns = ("bills",) if self.happens(HARDSHIP) else ()
        return HomeAnswers(owns, kind[0], kind[1], kind[2], people, has, concerns)  # type: ignore[arg-type]

    def answer(self, measure: str) -> bool | None:
        if self.happens(DOES_NOT_APPLY):
            return None
        return self.happens(0.5 if self.careless else self._chance(measure))

    def reply(self, page: Page, arm: Arm | None, facts: Sequence[float]) -> Reply:
        assert self.tastes
        pushes = self._state(arm)[1]
        noise = exp(min(pushes.get("noise", 0), MOST_PUSH)) * CARELESS_NOISE**self.careless
        values = self.tastes.reply(page, self.rng, noise, facts, pushes.get("liking", 0))
        if page.asks[0] in (Asked.WEIGHT, Asked.MOOD, Asked.VARIED):
            return Reply(page, values)
        if Asked.READ in page.asks:
            return Reply(page, values, frozenset(m for (_, m), read in values.items() if read))
        chance = OPENS_DETAILS / len(page.subjects)
        return Reply(page, values, frozenset(m for m in page.subjects if self.happens(chance)))

    def may_know(self, measure: str) -> float:
        """What it could easily do, it has mostly heard of."""
        return float(self._chance(measure) ** 0.5)

    def choose(self, nearest_first: list[str], arm: Arm, share: float = 1) -> list[str]:
        """More likely what is near where the list opens, what it is ready for, and what it likes.

        `share` is the part of its visit that it spends on these.
        """
        _, pushes = self._state(arm)
        mean = share * MEAN_CHOSEN * exp(min(pushes["chosen"], MOST_PUSH))
        # A negative binomial, drawn so that with the same luck a higher mean never gives fewer.
        rate = self.rng.gamma(CHOSEN_SHAPE) * mean / CHOSEN_SHAPE
        count = int(self.rng.exponential(size=len(nearest_first)).cumsum().searchsorted(rate))
        difficulty = np.array([self.scale.difficulty[m] for m in nearest_first])
        ready = rasch.probability(self.ability, difficulty)
        appeal = np.log(ready) - np.arange(len(ready)) / ATTENTION_CARDS
        appeal += pushes["difficulty"] * difficulty
        if self.tastes:
            appeal += [self.tastes.liking[measure] for measure in nearest_first]
        drawn = np.argsort(-appeal - self.rng.gumbel(size=len(ready)))[
            : max(count, self.fewest_chosen)
        ]
        return [nearest_first[index] for index in sorted(drawn)]

    def rate(self, scale: LikertScale, arm: Arm | None) -> dict[str, int]:
        if self.careless:
            return dict.fromkeys(scale.items, (scale.points + 1) // 2)
        trait = self._state(arm)[0][scale.name]
        ratings = {}
        for item, statement in scale.items.items():
            value = LOADING * trait + self.rng.normal(0, (1 - LOADING**2) ** 0.5)
            # The points cover two and a half SDs on either side.
            point = (scale.points + 1) / 2 + (
                -value if statement.reversed else value
            ) * scale.points / 5
            ratings[item] = min(max(round(point), 1), scale.points)
        return ratings

    def fill_in(self, field: Field, points: int) -> str:
        match field:
            case AttentionCheck():
                return str(self.rng.integers(points) + 1 if self.careless else field.expected)
            case ChoiceField():
                return str(field.must_be or self.rng.integers(len(field.options)) + 1)
            case NumberField():
                whole = round(self.rng.uniform(field.low, field.high))
                return repr(float(min(max(whole, field.low), field.high)))
        return "Simulated text"

    def carries_out(self, measure: Measure, arm: Arm) -> bool:
        usual = self._chance(measure.id) * FOLLOW_THROUGH[measure.effort]
        odds = usual / (1 - usual) * exp(min(self._state(arm)[1]["implemented"], MOST_PUSH))
        return self.happens(odds / (1 + odds))

    def _state(self, arm: Arm | None) -> State:
        """In the trial that has this arm. What comes before any arm belongs to the first."""
        if not arm:
            return self._paths.values(None, self._noise[0])
        if arm.name not in self._states:
            self._states[arm.name] = self._paths.values(arm, self._noise[len(self._states)])
        return self._states[arm.name]

    def _chance(self, measure: str) -> float:
        return float(rasch.probability(self.ability, self.scale.difficulty[measure]))
