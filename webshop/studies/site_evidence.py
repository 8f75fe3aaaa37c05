"""The site's own households, as one row each of yes, no and unasked."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Executable, Select, select

from rasch import Responses
from webshop.catalogue import Catalogue
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.records import Answer, Choice, Event, Judgement, Mark
from webshop.models.studies import all_studies
from webshop.recommenders.listing import Asked
from webshop.recommenders.taste import MIDDLE_RATING
from webshop.studies.evidence import Evidence
from webshop.studies.intake import same_questions

BATCH = 500  # trials
Signs = NDArray[np.uint8]  # households x measures, of Sign; 0 where there is none


class Sign(IntEnum):
    """Weakest first. The strongest stands: a yes is that a household does a thing, or wants to."""

    PASSED_OVER = auto()  # in the shop, or in a set to choose from
    ANSWERED_NO = auto()
    PICKED = auto()  # one had to be
    RATED_LOW = auto()
    RATED_HIGH = auto()
    NOT_FOR_ME = auto()
    ADDED = auto()
    DOES_IT = auto()


YES = (Sign.PICKED, Sign.RATED_HIGH, Sign.ADDED, Sign.DOES_IT)
MARKS = {
    Mark.NOT_FOR_ME: Sign.NOT_FOR_ME,
    Mark.CHOSEN: Sign.ADDED,
    Mark.ALREADY_DONE: Sign.DOES_IT,
}


class Teacher(NamedTuple):
    row: int
    questions: dict[str, int]  # the columns of those whose answers count
    left_the_shop: bool
    study: int


Found = Iterable[tuple[Teacher, str, Sign]]


def site_evidence(catalogue: Catalogue) -> Evidence:
    trials = teachers(catalogue, Participant.teaches_the_scale(all_studies()))
    answered = signs_of(from_answers(trials), trials, catalogue)
    said = signs_of(
        chain(from_intakes(trials), from_marks(trials), from_views(trials)), trials, catalogue
    )
    return evidence_from(tuple(catalogue.by_id), answered, np.maximum(answered, said))


def signs_of(found: Found, trials: dict[int, Teacher], catalogue: Catalogue) -> Signs:
    columns = {measure: n for n, measure in enumerate(catalogue.by_id)}
    signs = np.zeros((households_in(trials), len(columns)), np.uint8)
    cells = signs.data  # several times as fast as the array, one cell at a time
    for trial, measure, sign in found:
        if measure in columns and sign > cells[trial.row, columns[measure]]:
            cells[trial.row, columns[measure]] = sign
    return signs


def households_in(trials: dict[int, Teacher]) -> int:
    return len({trial.row for trial in trials.values()})


def evidence_from(measures: tuple[str, ...], answered: Signs, signs: Signs) -> Evidence:
    some, is_yes = signs.any(axis=1), np.isin(np.arange(len(Sign) + 1), YES)
    answers, said = (Responses(measures, x[some] > 0, is_yes[x[some]]) for x in (answered, signs))
    return Evidence(answers, said)


def teachers(catalogue: Catalogue, who: ColumnElement[bool]) -> dict[int, Teacher]:
    """First rounds only: a later one comes after advice, and offers only what is left.

    A browser is one person in every study. A household's members each have their own.
    """
    studies = all_studies()
    designs = {study.id: study.design for study in studies}
    shops = {n: design.steps.index(design.shop) for n, design in designs.items() if design.arms}
    real = (
        select(Trial.id, Trial.scale_id, Trial.steps_done)
        .add_columns(Participant.browser_key, Participant.study_id)
        .join(Trial.participant)
        .where(Trial.round == 1, who)
        .order_by(Trial.id)
    )
    rows: dict[str, int] = {}
    questions: dict[int, dict[str, int]] = {}
    trials = {}
    for trial, scale, steps_done, household, study in _stream(real):
        if scale not in questions:
            questions[scale] = same_questions(scale, catalogue)
        trials[trial] = Teacher(
            rows.setdefault(household, len(rows)),
            {} if designs[study].questions.adaptive else questions[scale],
            steps_done > shops.get(study, steps_done),
            study,
        )
    return trials


def from_answers(trials: dict[int, Teacher]) -> Found:
    given = select(Answer.trial_id, Answer.measure_id, Answer.answer)
    for trial, measure, yes in rows_of(trials, given.where(Answer.answer.is_not(None))):
        if measure in trial.questions:
            yield trial, measure, Sign.DOES_IT if yes else Sign.ANSWERED_NO


def from_intakes(trials: dict[int, Teacher]) -> Found:
    said = select(Judgement.trial_id, Judgement.subject, Judgement.value)
    for trial, measure, picked in rows_of(trials, said.filter_by(asked=Asked.PICK)):
        if picked is not None:
            yield trial, measure, Sign.PICKED if picked else Sign.PASSED_OVER
    for trial, measure, rating in rows_of(trials, said.filter_by(asked=Asked.RATING)):
        if rating not in (None, MIDDLE_RATING):
            yield trial, measure, Sign.RATED_HIGH if rating > MIDDLE_RATING else Sign.RATED_LOW


def from_marks(trials: dict[int, Teacher]) -> Found:
    for trial, measure, mark in rows_of(
        trials, select(Choice.trial_id, Choice.measure_id, Choice.mark)
    ):
        yield trial, measure, MARKS[mark]


def from_views(trials: dict[int, Teacher]) -> Found:
    viewed = select(Event.trial_id, Event.measure_id, Event.kind).filter_by(kind="view")
    for trial, measure, _ in rows_of(trials, viewed):
        if trial.left_the_shop:
            yield trial, measure, Sign.PASSED_OVER


def rows_of(
    trials: dict[int, Teacher], query: Select[int, Any, Any]
) -> Iterator[tuple[Teacher, str, Any]]:
    """The query's first column is the trial. No other trial's rows are read."""
    ids, connection = list(trials), db.session.connection()
    for start in range(0, len(ids), BATCH):
        own = query.where(query.selected_columns[0].in_(ids[start : start + BATCH]))
        for trial, measure, value in connection.execute(own).all():
            yield trials[trial], measure, value


def _stream(query: Executable) -> Iterable[Any]:
    return db.session.connection().execute(query.execution_options(yield_per=10_000))
