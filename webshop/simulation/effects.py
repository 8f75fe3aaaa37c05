"""What affects what in a simulation: arms, the traits behind a design's scales, and behaviour."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from rasch.model import Floats
from webshop.analysis.report.variables import asked_before_assignment, products
from webshop.designs.arms import Arm
from webshop.designs.schema import Design
from webshop.errors import UserError

BEHAVIOURS = {
    "chosen": "Measures chosen (log ratio)",
    "difficulty": "Pull toward harder measures (log odds a logit)",
    "implemented": "Carrying a measure out (logits)",
    "noise": "Noise in weights, choices and ratings (log ratio)",
    "liking": "Liking of the suggestions that are asked about (SDs)",
}
NEEDS = {"noise": {"intake"}, "liking": {"surprise", "feeling"}}  # one of these parts
State = tuple[dict[str, float], dict[str, float]]  # the traits, and the push on each behaviour


class Effect(Struct, frozen=True):
    who: str  # an arm, a level of a factor, a scale, or a product with a moderator
    outcome: str
    size: Annotated[float, Meta(ge=-3, le=3)]

    def __str__(self) -> str:
        return f"{self.who}:{self.outcome}={self.size:g}"


def groups(design: Design) -> list[str]:
    levels = (level for arm in design.arms for level in arm.factors.values())
    return list(dict.fromkeys([*levels, *(arm.name for arm in design.arms)]))


def causes(design: Design) -> list[str]:
    """A name that is both a group's and a scale's means the group."""
    scales = (scale.name for scale in design.scales)
    return list(dict.fromkeys([*groups(design), *scales, *products(design)]))


def behaviours(design: Design) -> dict[str, str]:
    """By the names that effects use. A scale may well be called 'difficulty', and keeps that."""
    taken = {scale.name for scale in design.scales}
    possible = [name for name in BEHAVIOURS if name not in NEEDS or NEEDS[name] & design.parts]
    return {f"shop-{name}" if name in taken else name: name for name in possible if design.arms}


def outcomes(design: Design) -> dict[str, str]:
    labels = {name: BEHAVIOURS[kind] for name, kind in behaviours(design).items()}
    return labels | {scale.name: f"{scale.name} (SDs)" for scale in design.scales}


def members(arm: Arm) -> set[str]:
    """The groups that an arm belongs to."""
    return {arm.name, *arm.factors.values()}


class Paths:
    """A recursive path model in which every trait has a variance of 1 within an arm.

    A product with a moderator is an arm's effect that differs by household, so comes on top.
    """

    def __init__(self, design: Design, effects: Iterable[Effect]) -> None:
        self.traits = [scale.name for scale in design.scales]
        self._rows = self.traits + list(behaviours(design))
        self._kinds = list(behaviours(design).values())
        self._slopes = np.zeros((len(self._rows), len(self.traits)))
        self._shifts: dict[str | None, Floats] = defaultdict(lambda: np.zeros(len(self._rows)))
        self._moderated: dict[str | None, Floats] = defaultdict(lambda: np.zeros_like(self._slopes))
        before, moderated = asked_before_assignment(design), products(design)
        self.steady = [self.traits.index(name) for name in before]  # the same in every turn
        for effect in effects:
            if effect.outcome not in self._rows or effect.who not in causes(design):
                raise UserError(f"The design has changed, and '{effect}' no longer fits it.")
            row = self._rows.index(effect.outcome)
            if effect.who in self.traits and effect.who not in groups(design):
                self._slopes[row, self.traits.index(effect.who)] += effect.size
            elif effect.size and effect.outcome in before:
                raise UserError(
                    f"No arm can affect '{effect.outcome}': it is asked before assignment."
                )
            elif effect.size and (product := moderated.get(effect.who)):
                for name, member in product.coding.items():
                    column = self.traits.index(product.scale)
                    self._moderated[name][row, column] += effect.size * member
            for arm in design.arms:
                self._shifts[arm.name][row] += effect.size * (effect.who in members(arm))
        between = self._slopes[: len(self.traits)]
        self._mixing = self._standardised(between)
        self._total = np.linalg.inv(np.eye(len(self.traits)) - between)

    def values(self, arm: Arm | None, noise: Floats) -> State:
        """From a standard normal for each trait."""
        name, count, own = arm.name if arm else None, len(self.traits), self._mixing @ noise
        shift = self._shifts[name] + self._moderated[name] @ own
        traits = self._total @ shift[:count] + own
        pushes = shift[count:] + self._slopes[count:] @ traits
        return (
            dict(zip(self.traits, traits.tolist(), strict=True)),
            dict(zip(self._kinds, pushes.tolist(), strict=True)),
        )

    def _standardised(self, slopes: Floats) -> Floats:
        """Each trait as a sum of independent standard normals."""
        mixing = np.zeros_like(slopes)
        graph = {n: np.flatnonzero(row).tolist() for n, row in enumerate(slopes)}
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            circle = " to ".join(self.traits[n] for n in error.args[1])
            raise UserError(f"Paths cannot go round in a circle, as from {circle}.") from None
        for n in order:
            mixing[n] = slopes[n] @ mixing
            explained = float(mixing[n] @ mixing[n])
            if explained > 1 + 1e-9:
                raise UserError(
                    f"The paths to '{self.traits[n]}' would explain {explained:.1%} of its "
                    "variance. They are standardised, so make them smaller."
                )
            mixing[n, n] = max(1 - explained, 0) ** 0.5
        return mixing
