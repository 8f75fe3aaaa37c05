"""The names that a design's structural model can use."""

from itertools import combinations, product
from typing import NamedTuple

from webshop.analysis.report.terms import factors_of
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.schema import Design

TIMES = "_x_"
# The columns of one word, which a level's name could also be.
COLUMNS = [
    "ability",
    "answered",
    "arm",
    "clicks",
    "completed",
    "device",
    "excluded",
    "highlighted",
    "language",
    "round",
    "simulated",
    "speeder",
    "turn",
]
R_WORDS = ["break", "else", "for", "function", "if", "in", "next", "repeat", "while"]
Coding = dict[str, float]  # for each arm


class Product(NamedTuple):
    """A level's or an arm's 0/1 variable, times a moderator's centred score."""

    group: str
    scale: str
    coding: Coding


def asked_before_assignment(design: Design) -> list[str]:
    before = design.steps[: design.assigns_at]
    return [s.name for step in before if isinstance(step, Questionnaire) for s in step.scales]


def moderators(design: Design) -> list[str]:
    """The scales that no arm can have changed, where there are arms to compare."""
    return asked_before_assignment(design) if design.arms[1:] else []


def products(design: Design) -> dict[str, Product]:
    arms = dummies(design)
    every = {
        f"{group}{TIMES}{scale}": Product(group, scale, coding)
        for scale in moderators(design)
        for group, coding in arms.items()
        if set(coding.values()) == {0, 1}
    }
    return {name: each for name, each in every.items() if name not in arms}


def dummies(design: Design) -> dict[str, Coding]:
    """A 0/1 variable for each level and each arm, and a product for each pair of crossed levels.

    A product is of centred variables. Beside it, a level's path is then still its main effect.
    """
    arms, taken = design.arms, {*COLUMNS, *R_WORDS, *(scale.name for scale in design.scales)}

    def is_free(slug: str) -> bool:
        return slug[0].isalpha() and _name(slug) not in taken

    pairs = dict.fromkeys(pair for arm in arms for pair in arm.factors.items())
    every = [level for _, level in pairs]
    levels: dict[str, dict[str, Coding]] = {}
    for factor, level in pairs:
        name = level if is_free(level) and every.count(level) == 1 else f"{factor}_{level}"
        coding = {arm.name: float(arm.factors.get(factor) == level) for arm in arms}
        levels.setdefault(factor, {})[_name(name)] = coding
    found = {name: coding for each in levels.values() for name, coding in each.items()}
    crossed = [levels[factor] for factor in factors_of(design) if factor in levels]
    for first, second in combinations(crossed, 2):
        for one, other in product(first, second):
            found[f"{one}{TIMES}{other}"] = {
                arm: (value - 1 / len(first)) * (second[other][arm] - 1 / len(second))
                for arm, value in first[one].items()
            }
    for own in arms:
        name = _name(own.name if is_free(own.name) else f"arm_{own.name}")
        found.setdefault(name, {arm.name: float(arm is own) for arm in arms})
    return found


def reversed_items(design: Design) -> dict[str, int]:
    """Each with the number that it is taken from, to turn it round."""
    return {
        item: scale.points + 1
        for scale in design.scales
        for item, statement in scale.items.items()
        if statement.reversed
    }


def measurement_model(design: Design) -> str:
    scales = (scale for scale in design.scales if len(scale.items) > 1)
    return "\n".join(f"{factor_name(scale.name)} =~ {' + '.join(scale.items)}" for scale in scales)


def factor_name(scale: str) -> str:
    return f"{scale}." if scale in R_WORDS else scale


def _name(slug: str) -> str:
    return slug.replace("-", "_")
