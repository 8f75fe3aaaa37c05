"""Moving on through a design's steps."""

from datetime import datetime

from webshop.designs.schema import Information, Questions, Shop, Step
from webshop.journey.assign import assign
from webshop.journey.events import log_form_event
from webshop.journey.questions import draw_questions
from webshop.journey.trials import changing, trials_of_round
from webshop.mail import outbox
from webshop.models.database import db, now
from webshop.models.participants import Trial


def read_information(trial: Trial, step: Information) -> None:
    with changing(trial):
        if trial.current_step == step:
            complete_step(trial, step)


def complete_step(trial: Trial, step: Step) -> None:
    """Call inside the transaction that stores the step's answers."""
    log_form_event(trial, step, "complete")
    trial.steps_done += 1
    if next_arm_is_due(trial):
        trial = _next_arm(trial, trial.design.for_each_arm.start)
    enter_step(trial)
    outbox.count_follow_up_from_now(trial)


def next_arm_is_due(trial: Trial) -> bool:
    repeated, arms = trial.design.for_each_arm, len(trial.design.arms)
    return bool(repeated) and trial.steps_done == repeated.stop and trial.position < arms


def flag_speeder(trial: Trial, finished: datetime) -> None:
    seconds = (finished - trial.participant.consented_at).total_seconds()
    trial.participant.speeder = seconds < trial.design.analysis.fastest_seconds


def enter_step(trial: Trial) -> None:
    match trial.current_step:
        case Questions():
            trial.questions = draw_questions(trial)
        case Shop():
            assign(trial)
        case None:
            _finish(trial)


def _next_arm(last: Trial, shop: int) -> Trial:
    last.closed = True
    trial = Trial(
        participant=last.participant,
        round=last.round,
        position=last.position + 1,
        scale_id=last.scale_id,
        steps_done=shop,
        home_json=last.home_json,
        carried_out=last.carried_out,
        ability=last.ability,
        ability_se=last.ability_se,
    )
    db.session.add(trial)
    db.session.flush()
    return trial


def _finish(trial: Trial) -> None:
    participant, design, finished = trial.participant, trial.design, now()
    for each in trials_of_round(trial):
        each.finished_at, each.closed = finished, not design.plan.interactive
    if trial.round == 1:
        flag_speeder(trial, finished)
    if participant.has_address:
        outbox.queue_plan(trial)
