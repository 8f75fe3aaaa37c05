"""Filling a study with simulated households, and emptying it again."""

from datetime import datetime, timedelta

import msgspec
import numpy as np

from webshop.errors import UserError
from webshop.exports.stream import Progress
from webshop.models.database import now, transaction
from webshop.models.desk import log
from webshop.models.studies import Study
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.respondent import Respondent
from webshop.simulation.stored import StoredVisit, own_clocks, population_of
from webshop.simulation.walk import Walk, walk
from webshop.studies.erase import erase_simulated
from webshop.studies.lifecycle import locked, pin_latest, refuse_while_simulating
from webshop.studies.train_people import train_people

RECRUITING_DAYS = 14
COHORT, LARGE_COHORT = 50, 500
RELEARN_AT = 1.5  # times as many households, so that all the training takes linear time
ENDED = object()
# After these, a simulation that was killed no longer counts as running.
GRACE, LEARNING_GRACE = timedelta(seconds=30), timedelta(minutes=5)


class Simulation(msgspec.Struct, frozen=True):
    assumptions: Assumptions
    own_seed: int  # the study's, which real households get back


def assumptions_of(study: Study) -> Assumptions | None:
    stored = study.simulation_json
    return msgspec.json.decode(stored, type=Simulation).assumptions if stored else None


def simulate(name: str, assumptions: Assumptions, progress: Progress) -> None:
    """Replaces any earlier simulation. The same seed gives the same answers and choices."""
    with transaction():
        study = locked(name)
        if study.enrolled and not study.simulated:
            raise UserError(f"'{name}' has real participants. Make a copy, and simulate that.")
        _discard(study)
        if not study.opened_at:
            pin_latest(study, study.design)
        study.simulation_json = msgspec.json.encode(Simulation(assumptions, study.seed)).decode()
        study.seed, study.simulating_until = assumptions.seed, now() + GRACE
        log(f"simulated {assumptions.households:,} households", name)
    try:
        with own_clocks():
            _fill(study, assumptions, progress)
    finally:
        _running_until(study, None)


def _fill(study: Study, assumptions: Assumptions, progress: Progress) -> None:
    """In cohorts: all of one make their first visit, the models learn, and they come back."""
    design, count = study.design, assumptions.households
    population = population_of(study, assumptions)
    wait, cohort = (design.come_back.days, LARGE_COHORT) if design.come_back else (0, COHORT)
    # Long enough ago for every follow-up to lie in the past.
    opened = now() - timedelta(design.follow_up.days + wait + RECRUITING_DAYS + 3 + bool(wait))
    days = np.sort(np.random.default_rng(assumptions.seed).beta(1.2, 2.5, count)) * RECRUITING_DAYS
    learnt_from, done = 0, 0

    def advance(paused: Walk) -> bool:
        """To its next pause, if it has one."""
        nonlocal done
        if next(paused, ENDED) is not ENDED:
            return True
        progress(done := done + 1, count)
        return False

    for first in range(0, count, cohort):
        numbers, waiting = range(first, min(first + cohort, count)), []
        for n in numbers:
            person = Respondent(population, n + 1)
            paused = walk(StoredVisit(study, person, opened + timedelta(days[n])), person)
            waiting += [paused] * advance(paused)
            _still_running(study, n)
        if design.follows_latest_scale and numbers.stop >= RELEARN_AT * learnt_from:
            learnt_from = numbers.stop
            _learn(study)
        for n, paused in enumerate(waiting):
            advance(paused)
            _still_running(study, n)


def _learn(study: Study) -> None:
    if "people" in study.design.parts:
        with own_clocks():
            _running_until(study, now() + LEARNING_GRACE)
            train_people(study)


def _still_running(study: Study, number: int) -> None:
    if number % 20 == 0:
        with own_clocks():
            _running_until(study, now() + GRACE)


def _running_until(study: Study, moment: datetime | None) -> None:
    with transaction():
        study.simulating_until = moment


def discard_simulation(name: str) -> None:
    with transaction():
        study = locked(name)
        if not study.simulated:
            raise UserError(f"'{name}' holds no simulated households.")
        _discard(study)
        log("discarded the simulated households", name)


def _discard(study: Study) -> None:
    refuse_while_simulating(study)
    if study.simulation_json:
        erase_simulated(study)
        study.seed = msgspec.json.decode(study.simulation_json, type=Simulation).own_seed
        study.simulation_json = None
