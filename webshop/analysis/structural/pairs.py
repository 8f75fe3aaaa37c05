"""WLSMV's second stage: the correlation of two responses, with their margins held fixed.

Polychoric (Olsson 1979), polyserial (Olsson, Drasgow and Dorans 1982) or Pearson's.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.margins import Continuous, Ordinal, cells
from webshop.analysis.structural.normal import between, density, excess

LIMIT = 0.999
# As in lavaan, a row does not count towards a correlation under which it is less likely than this.
RARE_CELL, RARE_ANSWER = 3.7e-11, 2.2e-16
SIGNS = np.array([[-1], [1]])  # of a lower and an upper bound


@dataclass(frozen=True)
class Pair:
    rho: float
    scores: Array  # of rho, for each row
    cross: tuple[Array, Array]  # the scores' products with those of each margin's estimates


def correlate(a: Continuous | Ordinal, b: Continuous | Ordinal) -> Pair:
    start = float(a.residual @ b.residual / np.linalg.norm(a.residual) / np.linalg.norm(b.residual))
    if isinstance(a, Ordinal):
        if isinstance(b, Ordinal):
            return _polychoric(a, b, start)
        pair = _polyserial(b, a, start)
        return Pair(pair.rho, pair.scores, pair.cross[::-1])
    return _polyserial(a, b, start) if isinstance(b, Ordinal) else _pearson(a, b, start)


def _maximise(chances: Callable[[float], tuple[Array, ...]], counts: Array, start: float) -> float:
    """Newton's method within a bracket. `chances` gives probabilities and two derivatives."""
    low, high, rho = -LIMIT, LIMIT, min(max(start, -0.95), 0.95)
    for _ in range(60):
        chance, first, second = chances(rho)
        score = first / chance
        slope, bend = float(counts @ score), float(counts @ (score * score - second / chance))
        if abs(slope) < 1e-7:  # at the top, or on a plateau that runs on to 1 or -1
            break
        low, high = (rho, high) if slope > 0 else (low, rho)
        step = slope / bend if bend > 0 else np.inf
        if not low <= rho + step <= high:
            step = (low + high) / 2 - rho
        rho += step
        if abs(step) < 1e-6:
            break
    return rho


def _counted(chance: Array, floor: float) -> Array:
    """Scores divide by the chance, so an infinite one removes its row."""
    return np.where(chance < floor, np.inf, chance)


def _pearson(a: Continuous, b: Continuous, rho: float) -> Pair:
    pull_a = (a.residual - rho * b.residual) / (1 - rho**2)
    pull_b = (b.residual - rho * a.residual) / (1 - rho**2)
    scores = rho / (1 - rho**2) + pull_a * pull_b
    return Pair(rho, scores, (scores @ a.gradient(pull_a), scores @ b.gradient(pull_b)))


def _polyserial(a: Continuous, b: Ordinal, start: float) -> Pair:
    z, bounds = a.residual, b.bounds.take(b.cell, axis=1)

    def chances(rho: float) -> tuple[Array, ...]:
        root = (1 - rho**2) ** 0.5
        given = (bounds - rho * z) / root
        height = density(np.clip(given, -30, 30)) * SIGNS / root
        speed = (rho * bounds - z) / root**2
        bend = (bounds + 3 * rho * speed) / root**2 - given * speed * speed / root
        chance = _counted(between(*given), RARE_ANSWER)
        return chance, (height * speed).sum(axis=0), (height * bend).sum(axis=0), height

    rho = _maximise(lambda rho: chances(rho)[:3], np.ones(len(z)), start)
    chance, first, _, height = chances(rho)
    scores, slopes = first / chance, height / chance
    pull = z + rho * slopes.sum(axis=0)
    return Pair(rho, scores, (scores @ a.gradient(pull), _through(b, b.cell, scores * slopes)))


def _polychoric(a: Ordinal, b: Ordinal, start: float) -> Pair:
    cell, example, counts = cells(a.cell * len(b.estimates) + a.cell + b.answers)
    in_a, in_b = a.cell[example], b.cell[example]
    bounds_a, bounds_b = a.bounds.take(in_a, axis=1), b.bounds.take(in_b, axis=1)
    if len(a.estimates) == len(b.estimates) == 1 and len(counts) == 3:
        rho = _with_empty_cell(a, b, start)
    else:
        rho = _maximise(_rectangles(bounds_a, bounds_b), counts, start)
    chance, first, _ = _rectangles(bounds_a, bounds_b)(rho)
    scores, root = first / chance, (1 - rho**2) ** 0.5

    def cross(margin: Ordinal, place: Array, own: Array, other: Array) -> Array:
        edge = density(own) * between(*((other[:, None] - rho * own) / root)) * SIGNS
        return _through(margin, place, counts * scores * edge / chance)

    products = cross(a, in_a, bounds_a, bounds_b), cross(b, in_b, bounds_b, bounds_a)
    return Pair(rho, scores[cell], products)


def _rectangles(a: Array, b: Array) -> Callable[[float], tuple[Array, ...]]:
    h, k, signs = a[[0, 0, 1, 1]], b[[0, 1, 0, 1]], np.array([1.0, -1, -1, 1])
    independent, product, squares = between(*a) * between(*b), h * k, h * h + k * k

    def chances(rho: float) -> tuple[Array, ...]:
        rest = 1 - rho**2
        distance = (squares - 2 * rho * product) / rest
        height = np.exp(-np.minimum(distance, 400) / 2) / (2 * np.pi * rest**0.5)
        bend = height * (rho + product - rho * distance) / rest
        chance = _counted(independent + signs @ excess(h, k, rho), RARE_CELL)
        return chance, signs @ height, signs @ bend

    return chances


def _with_empty_cell(a: Ordinal, b: Ordinal, start: float) -> float:
    """As lavaan: half an answer moves into a 2 by 2 table's empty cell, keeping the margins."""
    counts = np.bincount(2 * a.answers + b.answers, minlength=4)
    shift = np.array([0.5, -0.5, -0.5, 0.5])
    in_a, in_b = (each.cell[[each.answers.argmin(), each.answers.argmax()]] for each in (a, b))
    chances = _rectangles(a.bounds[:, in_a.repeat(2)], b.bounds[:, np.tile(in_b, 2)])
    return _maximise(chances, counts + shift * np.sign(shift[counts.argmin()]), start)


def _through(margin: Ordinal, cell: Array, slopes: Array) -> Array:
    """From derivatives in the bounds to their sum in the margin's estimates."""
    totals = [np.bincount(cell, side, margin.bounds.shape[1]) for side in slopes]
    return np.asarray(totals[0] @ margin.design[0] + totals[1] @ margin.design[1])
