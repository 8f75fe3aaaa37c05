"""The numbers behind a Wright map and item curves."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

import rasch
from rasch.responses import chunks
from webshop.analysis.calibration import Calibration
from webshop.catalogue.scale import Scale

BAND = 0.25  # logits
ASSUMED_REACH = 3  # SDs of ability
GROUPS = 6
FEWEST_FOR_A_DOT = 10


class Band(NamedTuple):
    centre: float
    people: float
    items: list[str]


class WrightMap(NamedTuple):
    bands: list[Band]
    assumed: bool  # then `people` are shares of a normal distribution, and not households


class Curve(NamedTuple):
    model: list[tuple[float, float]]  # ability, chance of a yes
    observed: list[tuple[float, float]]


def wright_map(calibration: Calibration) -> list[Band]:
    difficulty = {item.name: item.difficulty for item in calibration.items if not item.flag}
    return _bands(ability_histogram(calibration), difficulty)


def stored_wright_map(scale: Scale) -> WrightMap:
    if scale.abilities:
        return WrightMap(_bands(scale.abilities, scale.difficulty), assumed=False)
    mean, sd = scale.ability_mean, max(scale.ability_sd, 1e-6)
    below = NormalDist(mean, sd).cdf
    low, high = (round((mean + side * ASSUMED_REACH * sd) / BAND) for side in (-1, 1))
    shares = {
        band * BAND: below((band + 0.5) * BAND) - below((band - 0.5) * BAND)
        for band in range(low, high + 1)
    }
    return WrightMap(_bands(shares, scale.difficulty), assumed=True)


def ability_histogram(calibration: Calibration) -> dict[float, int]:
    """People who answered, by the centre of their band."""
    drawn = calibration.plausible[calibration.scale.responses.answered > 0]
    bands, people = np.unique(np.rint(drawn / BAND).astype(int), return_counts=True)
    return dict(zip((bands * BAND).tolist(), people.tolist(), strict=True))


def _bands(people: Mapping[float, float], difficulty: dict[str, float]) -> list[Band]:
    """From the top of the scale down."""
    items: dict[int, list[str]] = {}
    for name in sorted(difficulty, key=difficulty.__getitem__):
        items.setdefault(round(difficulty[name] / BAND), []).append(name)
    used = [*items, *(round(centre / BAND) for centre in people)]
    return [
        Band(band * BAND, people.get(band * BAND, 0), items.get(band, []))
        for band in range(max(used), min(used) - 1, -1)
    ]


def item_curves(calibration: Calibration, low: float, high: float) -> dict[str, Curve]:
    """Dots are shares of yeses in groups of like ability."""
    scale, data, drawn = calibration.scale, calibration.scale.responses, calibration.plausible
    group = np.searchsorted(np.quantile(drawn, np.arange(1, GROUPS) / GROUPS), drawn)
    answers, yeses, abilities = np.zeros((3, GROUPS, len(scale.items)))
    for rows in chunks(len(data), len(scale.items)):
        member = np.eye(GROUPS)[group[rows]].T
        answers += member @ data.asked[rows]
        yeses += member @ data.yes[rows]
        abilities += member * drawn[rows] @ data.asked[rows]
    grid = np.linspace(low, high, 41)
    return {
        name: Curve(
            list(zip(grid, rasch.probability(grid, scale.difficulty[n]), strict=True)),
            [
                (abilities[g, n] / answers[g, n], yeses[g, n] / answers[g, n])
                for g in np.flatnonzero(answers[:, n] >= FEWEST_FOR_A_DOT)
            ],
        )
        for n, name in enumerate(scale.items)
        if name not in scale.flags
    }
