"""Answers to the intake questions. The first submission stands."""

from collections.abc import Mapping

import numpy as np
from sqlalchemy import delete

import rasch
from webshop.designs.steps import Questions
from webshop.journey.questions import next_question
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.models.database import db, insert_rows, now
from webshop.models.participants import Trial
from webshop.models.plans import Answers, answers
from webshop.models.records import Answer


def answer_questions(trial: Trial, step: Questions, given: Answers) -> None:
    """`given` has every measure in `trial.questions`; None means that it does not apply."""
    rows = [
        {"trial_id": trial.id, "measure_id": measure, "position": n, "answer": given[measure]}
        for n, measure in enumerate(trial.questions, 1)
    ]
    with changing(trial):
        if trial.current_step == step and given.keys() == set(trial.questions):
            insert_rows(Answer, *rows)
            _complete(trial, step, given)


def answer_one(trial: Trial, measure: str, answer: bool | None, *, unsure: bool = False) -> None:
    """The open question of an adaptive run, which is the last in `trial.questions`."""
    step = trial.design.questions
    with changing(trial):
        if trial.current_step != step or trial.questions[-1] != measure:
            return
        given = answers(trial) | ({} if unsure else {measure: answer})
        row = {"trial_id": trial.id, "measure_id": measure, "answer": answer, "unsure": unsure}
        insert_rows(Answer, row | {"position": len(trial.questions)})
        if following := next_question(trial, trial.questions, given):
            trial.questions = trial.questions + following
        else:
            _complete(trial, step, given)


def step_back(trial: Trial, measure: str) -> None:
    """From the open question, `measure`, to the one before it."""
    with changing(trial):
        asking = trial.current_step == trial.design.questions
        if asking and trial.questions[1:] and trial.questions[-1] == measure:
            trial.questions = trial.questions[:-1]
            reopened = Answer.measure_id == trial.questions[-1]
            db.session.execute(delete(Answer).where(Answer.trial_id == trial.id, reopened))


def place_on_scale(trial: Trial, given: Mapping[str, bool | None]) -> None:
    scale = trial.scale
    known = {m: given[m] for m in given if m in scale.difficulty}
    if not known:
        trial.ability, trial.ability_se = scale.ability_mean, scale.ability_sd
        return
    placed = rasch.ability(
        np.array([list(known.values())], dtype=float),
        [scale.difficulty[measure] for measure in known],
        prior_sd=scale.ability_sd,
        prior_mean=scale.ability_mean,
    )
    trial.ability, trial.ability_se = float(placed.estimate[0]), float(placed.se[0])


def _complete(trial: Trial, step: Questions, given: Answers) -> None:
    place_on_scale(trial, given)
    trial.answered_at = now()
    complete_step(trial, step)
