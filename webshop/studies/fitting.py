"""From answers to difficulties, with or without the careless ones. No database."""

from math import isfinite
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

import rasch
from rasch.model import Bools
from webshop.analysis.calibration import Calibration
from webshop.analysis.scale_figures import ability_histogram
from webshop.catalogue.scale import Scale
from webshop.errors import UserError
from webshop.studies.intake import Intake

# Volunteers may be keener than the people behind the base.
ABILITY_MEAN_UNCERTAINTY = 0.5
# A few households say little about the spread of ability, and could put it at zero.
ABILITY_SD_UNCERTAINTY = 0.3
ANSWERS_TO_CALIBRATE = 30
# On a base that is off, honest households look careless. A few refits win them back.
SCREENING_ROUNDS = 4


class Refused(UserError):
    """The answers give no scale that can be trusted."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The present version stays, because {reason}.")
        self.reason = reason


class Screened(NamedTuple):
    scale: Scale
    kept: Bools
    doubt: float  # the share of those kept that is expected to be careless all the same


def learn(base: Scale, responses: rasch.Responses) -> Scale:
    return _as_scale(base, _fit(base, responses))


def _fit(base: Scale, responses: rasch.Responses) -> rasch.Scale:
    """Always from the base: a learnt version as the prior would count its households twice."""
    if len(responses.items) < 2:
        raise Refused("it takes at least two measures to learn a scale")
    if not len(responses):
        raise Refused("every household answered too fast or carelessly")
    fitted = rasch.calibrate(
        responses,
        prior=(base.difficulty, base.se),
        ability_mean_prior=(base.ability_mean, ABILITY_MEAN_UNCERTAINTY),
        ability_sd_prior=(base.ability_sd, ABILITY_SD_UNCERTAINTY),
    )
    if fitted.flags:
        raise Refused("these answers give no scale")
    return fitted


def _as_scale(base: Scale, fitted: rasch.Scale) -> Scale:
    responses = fitted.responses
    return Scale(
        difficulty=dict(zip(fitted.items, fitted.difficulty.tolist(), strict=True)),
        se=dict(zip(fitted.items, fitted.se.tolist(), strict=True)),
        ability_mean=fitted.ability_mean,
        ability_sd=fitted.ability_sd,
        answers=dict(zip(fitted.items, responses.item_answers.tolist(), strict=True)),
        provisional=base.provisional and bool(responses.item_answers.min() < ANSWERS_TO_CALIBRATE),
    )


def _with_figures(scale: Scale, fitted: rasch.Scale) -> Scale:
    calibration = Calibration("the site", fitted, [])
    return replace(
        scale,
        infit={item.name: item.infit for item in calibration.items if isfinite(item.infit)},
        outfit={item.name: item.outfit for item in calibration.items if isfinite(item.outfit)},
        abilities=ability_histogram(calibration),
    )


def learn_screened(base: Scale, intake: Intake, suspect: Bools) -> Screened:
    """Keeps each `suspect` household with the chance that it was attentive, and all others.

    A cut-off would drop every honest surprise, and so stretch the scale. The draws are the same
    each time, so the same answers give the same scale.
    """
    draws = np.random.default_rng(0).random(len(intake))
    judged = suspect & ~intake.hurried
    answers, chance, scale = intake.of_people(judged), (~suspect).astype(float), base
    for _ in range(SCREENING_ROUNDS if judged.any() else 1):
        chance[judged] = rasch.attentive(
            answers, scale.difficulty, scale.ability_sd, prior_mean=scale.ability_mean
        )
        kept = draws < chance
        fitted = _fit(base, intake.of_people(kept))
        scale = _as_scale(base, fitted)
    return Screened(_with_figures(scale, fitted), kept, doubt=1 - float(chance[kept].mean()))
