"""The latent space of measures: learnt from households, or else made from the attributes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import hypot
from typing import Literal

import numpy as np
from msgspec import Struct

from rasch.model import Floats
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.recommenders.attributes import ATTRIBUTES, attribute_values
from webshop.recommenders.learned.factors import Factors, within_bounds

LOGIT_SD = 1.7  # of the normal that is nearest to the logistic
DIMENSIONS = 8
TASTE_VARIANCE = 0.35  # assumed: the share of an answer's variance that attributes explain
CATEGORY_WEIGHT = 2.0  # in SDs of an attribute


class Learnt(Struct, frozen=True):
    """The model `factors`, by measure, as a version stores it."""

    source: Literal["site", "table"]
    threshold: dict[str, float]
    vectors: dict[str, list[float]]


@dataclass(frozen=True, eq=False)
class Space:
    measures: tuple[str, ...]
    model: Factors

    @cached_property
    def index(self) -> dict[str, int]:
        return {measure: n for n, measure in enumerate(self.measures)}

    @cached_property
    def popularity(self) -> dict[str, float]:
        return dict(zip(self.measures, self.model.threshold.tolist(), strict=True))

    @cached_property
    def distances(self) -> Floats:
        vectors = self.model.vectors
        squares = (vectors**2).sum(axis=1)
        found: Floats = np.sqrt(np.maximum(squares + squares[:, None] - 2 * vectors @ vectors.T, 0))
        return found

    def rows(self, measures: Iterable[str]) -> list[int]:
        return [self.index[measure] for measure in measures]


def space_for(catalogue: Catalogue, scale: Scale, learnt: Learnt | None) -> Space:
    """A measure that was added since the training is placed among its likes, by its attributes."""
    measures, model = tuple(catalogue.by_id), from_attributes(catalogue, scale)
    known = [n for n, measure in enumerate(measures) if learnt and measure in learnt.vectors]
    if not (learnt and known):
        return Space(measures, model)
    stored = [[learnt.threshold[measures[n]], *learnt.vectors[measures[n]]] for n in known]
    described = np.column_stack([np.ones(len(measures)), model.threshold, model.vectors])
    placed = described @ np.linalg.lstsq(described[known], np.array(stored), rcond=0.01)[0]
    placed[known] = stored
    return Space(measures, Factors(placed[:, 0], within_bounds(placed[:, 1:])))


def from_attributes(catalogue: Catalogue, scale: Scale) -> Factors:
    """Its first axis and its thresholds are the Rasch scale's."""
    axes, lengths, _ = np.linalg.svd(features(catalogue), full_matrices=False)
    tastes = (axes * lengths)[:, :DIMENSIONS]
    tastes *= (TASTE_VARIANCE / ((tastes**2).sum(axis=1).mean() or 1)) ** 0.5
    total_sd = hypot(LOGIT_SD, scale.ability_sd)
    difficulty = np.array([scale.difficulty[measure] for measure in catalogue.by_id])
    ability = np.full(len(tastes), scale.ability_sd / total_sd)
    vectors = within_bounds(np.column_stack([ability, tastes]))
    return Factors((scale.ability_mean - difficulty) / total_sd, vectors)


def features(catalogue: Catalogue) -> Floats:
    """Measures x features, centred. Climate is left out: it would count the saving twice."""
    values = attribute_values(catalogue, catalogue.reference_home)
    values = np.delete(values, ATTRIBUTES.index("climate"), axis=1)
    categories = np.array([measure.category for measure in catalogue.measures])
    every = np.column_stack(
        [
            values / np.maximum(values.std(axis=0), 0.01),
            CATEGORY_WEIGHT * (categories[:, None] == np.unique(categories)),
        ]
    )
    centred: Floats = every - every.mean(axis=0)
    return centred
