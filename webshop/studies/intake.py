"""The answers that the scale learns from."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import func, select

import rasch
from rasch.model import Bools
from webshop.catalogue import Catalogue
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.records import Answer, Event
from webshop.models.studies import Study, all_studies, materials

FEWEST_SECONDS_A_QUESTION = 1.0


@dataclass(frozen=True, eq=False)
class Intake(rasch.Responses):
    """Households in the order in which they answered."""

    hurried: Bools
    in_learning_design: Bools


def intake_answers(catalogue: Catalogue) -> Intake:
    """Each real household's first answers to questions that the site chose.

    Later ones come after advice. "I already do this" is never among them: the household chooses
    those, and only ever to say yes.
    """
    turn = func.row_number().over(
        partition_by=Participant.household_id, order_by=(Trial.answered_at, Trial.id)
    )
    answered = (
        select(Trial.id, Trial.scale_id, Trial.answered_at, turn.label("turn"))
        .add_columns(Participant.study_id, Participant.consented_at)
        .add_columns(Participant.teaches_the_scale(all_studies()).label("counts"))
        .join(Trial.participant)
        .where(Trial.answered_at.is_not(None), Participant.simulated.is_(False))
        .subquery()
    )
    firsts = db.session.execute(
        select(answered)
        .where(answered.c.turn == 1, answered.c.counts)
        .order_by(answered.c.answered_at, answered.c.id)
    ).all()
    columns = {v: same_questions(v, catalogue) for v in {first.scale_id for first in firsts}}
    places = {first.id: (row, columns[first.scale_id]) for row, first in enumerate(firsts)}

    asked, yes = np.zeros((2, len(firsts), len(catalogue.measures)), bool)
    questions = [0] * len(firsts)
    given = select(Answer.trial_id, Answer.measure_id, Answer.answer)
    for trial, measure, answer in db.session.connection().execute(
        given.execution_options(yield_per=10_000)
    ):
        if trial in places:
            row, column_of = places[trial]
            questions[row] += 1
            if answer is not None and (column := column_of.get(measure)) is not None:
                asked[row, column], yes[row, column] = True, answer

    studies = all_studies()
    began = {trial: at for study in studies for trial, at in _reached_questions(study).items()}
    seconds = [(f.answered_at - began.get(f.id, f.consented_at)).total_seconds() for f in firsts]
    hurried = np.array(seconds) < np.array(questions) * FEWEST_SECONDS_A_QUESTION
    learning = {study.id for study in studies if study.design.keeps_learning}
    in_learning_design = np.array([first.study_id in learning for first in firsts], bool)
    some = asked.any(axis=1)
    return Intake(
        tuple(catalogue.by_id), asked[some], yes[some], hurried[some], in_learning_design[some]
    )


def same_questions(scale_id: int, catalogue: Catalogue) -> dict[str, int]:
    """An answer to a question that has since been reworded says nothing about the new one."""
    shown = materials(scale_id).catalogue.by_id
    return {
        measure.id: column
        for column, measure in enumerate(catalogue.measures)
        if measure.id in shown and shown[measure.id].question == measure.question
    }


def _reached_questions(study: Study) -> dict[int, datetime]:
    """When each trial finished the steps before the questions, if there are any."""
    steps = study.design.steps
    earlier = [step.name for step in steps[: steps.index(study.design.questions)]]
    if not earlier:
        return {}
    finished = (
        select(Event.trial_id, func.max(Event.at))
        .join(Trial)
        .join(Trial.participant)
        .where(Participant.study_id == study.id, Event.page == "")
        .where(Event.kind == "complete", Event.step.in_(earlier))
        .group_by(Event.trial_id)
    )
    return dict(db.session.execute(finished).all())
