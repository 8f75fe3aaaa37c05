"""What a design can compare: main effects and interactions, or else its arms."""

from dataclasses import dataclass
from itertools import combinations, product
from math import prod

from webshop.designs.schema import Design

Pair = tuple[str, str]  # a level, and the one that it is compared with
Factors = dict[str, list[str]]  # each arm's level, in the design's order


@dataclass(frozen=True)
class Contrast:
    pairs: tuple[Pair, ...]  # one for each factor of its term
    weights: tuple[float, ...]  # for each arm's mean
    at: str = ""  # the other factor's level, for a simple effect

    @property
    def label(self) -> str:
        differences = [f"{level} vs {other}" for level, other in self.pairs]
        joined = " × ".join(f"({each})" if self.pairs[1:] else each for each in differences)
        return f"{joined} at {self.at}" if self.at else joined


@dataclass(frozen=True)
class Term:
    name: str
    levels: list[str] | None  # each arm's; None for an interaction
    tested: list[Contrast]  # independent of each other
    shown: list[Contrast]
    simple: list[Contrast]  # in an interaction of two: the first factor at each level of the second


def factors_of(design: Design) -> Factors:
    """Its factors only if every combination of their levels is exactly one arm."""
    arms = design.arms
    names = dict.fromkeys(name for arm in arms for name in arm.factors)
    factors = {name: [arm.factors.get(name, "") for arm in arms] for name in names}
    factors = {name: levels for name, levels in factors.items() if len(set(levels)) > 1}
    cells = set(zip(*factors.values(), strict=True))
    crossed = len(cells) == len(arms) == prod(len(set(each)) for each in factors.values())
    if crossed and all(all(cell) for cell in cells):
        return factors
    return {"arm": [arm.name for arm in arms]} if arms[1:] else {}


def terms_of(design: Design) -> list[Term]:
    factors = factors_of(design)
    sizes = range(1, len(factors) + 1)
    return [_term(names, factors) for size in sizes for names in combinations(factors, size)]


def _term(names: tuple[str, ...], factors: Factors) -> Term:
    levels = [list(dict.fromkeys(factors[name])) for name in names]
    against_first = [[(level, each[0]) for level in each[1:]] for each in levels]
    tested = [_contrast(names, pairs, factors) for pairs in product(*against_first)]
    if names[1:]:
        simple = [
            _contrast(names[:1], (pair,), factors, {names[1]: level})
            for level in levels[1] * (len(names) == 2)
            for pair in against_first[0]
        ]
        return Term(" × ".join(names), None, tested, tested, simple)
    every_pair = [((later, earlier),) for earlier, later in combinations(levels[0], 2)]
    shown = [_contrast(names, pairs, factors) for pairs in every_pair]
    return Term(names[0], factors[names[0]], tested, shown, [])


def _contrast(
    names: tuple[str, ...],
    pairs: tuple[Pair, ...],
    factors: Factors,
    at: dict[str, str] | None = None,
) -> Contrast:
    """Averaged over the levels of the other factors, unless `at` fixes one."""
    compared, fixed = dict(zip(names, pairs, strict=True)), at or {}

    def weight(name: str, level: str) -> float:
        if name in compared:
            return (level == compared[name][0]) - (level == compared[name][1])
        return level == fixed[name] if name in fixed else 1 / len(set(factors[name]))

    arms = zip(*factors.values(), strict=True)
    weights = tuple(float(prod(map(weight, factors, levels))) for levels in arms)
    said = tuple((_said(n, a, factors), _said(n, b, factors)) for n, (a, b) in compared.items())
    return Contrast(said, weights, "".join(_said(n, level, factors) for n, level in fixed.items()))


def _said(factor: str, level: str, factors: Factors) -> str:
    """`on` of two factors, or `20`, says nothing without its factor."""
    unique = sum(level in levels for levels in factors.values()) == 1
    return level if unique and level[0].isalpha() else f"{factor} {level}"
