"""Describing the home, and correcting that for as long as the plan can change."""

import msgspec
from msgspec.structs import replace
from sqlalchemy import delete

from webshop.catalogue.home import HomeAnswers
from webshop.designs.steps import AboutHome
from webshop.journey.lists import renew_list
from webshop.journey.questions import draw_questions, next_question
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.models.database import db
from webshop.models.participants import Trial
from webshop.models.plans import answers, current_profile
from webshop.models.records import Choice, Mark


def describe_home(trial: Trial, step: AboutHome, home: HomeAnswers) -> None:
    with changing(trial):
        if not trial.can_visit(step):
            return
        before = trial.home.answers
        # A new bill or way of heating shows the home as it is now, with all that was done to it.
        same_energy = before and (before.use, before.heating) == (home.use, home.heating)
        home = replace(
            home, includes=before.includes if before and same_energy else tuple(trial.carried_out)
        )
        trial.home_json = msgspec.json.encode(home).decode()
        if trial.current_step == step:
            complete_step(trial, step)
        elif home == before:
            return
        elif trial.current_step == trial.design.questions:
            _ask_afresh(trial)
        elif trial.has_list:
            _advise_afresh(trial)


def _ask_afresh(trial: Trial) -> None:
    """The open question may no longer apply."""
    if trial.design.questions.adaptive:
        answered, still_open = trial.questions[:-1], trial.questions[-1:]
        trial.questions = answered + (next_question(trial, answered, answers(trial)) or still_open)
    else:
        trial.questions = draw_questions(trial)


def _advise_afresh(trial: Trial) -> None:
    """What cannot apply now, or could do harm, leaves the plan, unless it is ticked off."""
    household = current_profile(trial)
    db.session.execute(
        delete(Choice).where(
            Choice.trial_id == trial.id,
            Choice.mark == Mark.CHOSEN,
            Choice.ticked_off_at.is_(None),
            Choice.measure_id.in_(household.skipped),
        )
    )
    renew_list(trial, household)
    trial.place = None
