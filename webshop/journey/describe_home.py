"""Describing the home, and correcting that for as long as the plan can change."""

import msgspec
from sqlalchemy import delete

from webshop.catalogue.home import HomeAnswers
from webshop.designs.schema import AboutHome
from webshop.journey.assign import make_list
from webshop.journey.questions import draw_questions, next_question
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.models.database import db
from webshop.models.participants import Trial
from webshop.models.plans import answers, profile
from webshop.models.records import Choice, Mark


def describe_home(trial: Trial, step: AboutHome, home: HomeAnswers) -> None:
    described = msgspec.json.encode(home).decode()
    with changing(trial):
        if not trial.can_visit(step) or trial.home_json == described:
            return
        trial.home_json = described
        if trial.current_step == step:
            complete_step(trial, step)
        elif trial.current_step == trial.design.questions:
            _ask_afresh(trial)
        elif trial.arm:
            _advise_afresh(trial)


def _ask_afresh(trial: Trial) -> None:
    """The open question may no longer apply."""
    if trial.design.questions.adaptive:
        answered, still_open = trial.questions[:-1], trial.questions[-1:]
        trial.questions = answered + (next_question(trial, answered, answers(trial)) or still_open)
    else:
        trial.questions = draw_questions(trial)


def _advise_afresh(trial: Trial) -> None:
    """What cannot apply now, or could do harm, also leaves the plan."""
    household = profile(trial, answers(trial))
    make_list(trial, household)
    trial.place = None
    db.session.execute(
        delete(Choice).where(
            Choice.trial_id == trial.id,
            Choice.mark == Mark.CHOSEN,
            Choice.measure_id.in_(household.skipped),
        )
    )
