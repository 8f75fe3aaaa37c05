"""Numbers that carry their gradient through arithmetic, for the delta method."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from webshop.analysis.structural.arrays import Array
from webshop.designs.notation import Formula


@dataclass(frozen=True)
class Quantity:
    value: np.float64  # which gives NaN where Python's float raises
    gradient: Array

    def __add__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.value + other.value, self.gradient + other.gradient)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return Quantity(self.value - other.value, self.gradient - other.gradient)

    def __mul__(self, other: "Quantity") -> "Quantity":
        gradient = self.gradient * other.value + other.gradient * self.value
        return Quantity(self.value * other.value, gradient)

    def __truediv__(self, other: "Quantity") -> "Quantity":
        ratio = self.value / other.value
        return Quantity(ratio, (self.gradient - other.gradient * ratio) / other.value)

    def __pow__(self, other: "Quantity") -> "Quantity":
        value = self.value**other.value
        gradient = other.value * self.value ** (other.value - 1) * self.gradient
        if other.gradient.any():
            gradient = gradient + value * np.log(self.value) * other.gradient
        return Quantity(value, gradient)

    def abs(self) -> "Quantity":
        return Quantity(np.abs(self.value), np.sign(self.value) * self.gradient)

    def sqrt(self) -> "Quantity":
        return Quantity(np.sqrt(self.value), self.gradient / (2 * np.sqrt(self.value)))

    def exp(self) -> "Quantity":
        return Quantity(np.exp(self.value), np.exp(self.value) * self.gradient)

    def log(self) -> "Quantity":
        return Quantity(np.log(self.value), self.gradient / self.value)


METHODS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "^": "__pow__"}


def constant(value: float, size: int) -> Quantity:
    return Quantity(np.float64(value), np.zeros(size))


def evaluate(formula: Formula, known: Mapping[str, Quantity], size: int) -> Quantity:
    if isinstance(formula, str):
        return known[formula]
    if not isinstance(formula, tuple):
        return constant(formula, size)
    operands = [evaluate(each, known, size) for each in formula[1:]]
    result: Quantity = getattr(Quantity, METHODS.get(formula[0], formula[0]))(*operands)
    return result
