"""Moving on through a design's steps."""

from webshop.designs.schema import Questions, Shop, Step
from webshop.journey.assign import assign
from webshop.journey.events import log_form_event
from webshop.journey.questions import draw_questions
from webshop.mail import outbox
from webshop.models.database import now
from webshop.models.participants import Trial


def complete_step(trial: Trial, step: Step) -> None:
    """Call inside the transaction that stores the step's answers."""
    log_form_event(trial, step, "complete")
    trial.steps_done += 1
    enter_step(trial)
    outbox.count_follow_up_from_now(trial)


def enter_step(trial: Trial) -> None:
    match trial.current_step:
        case Questions():
            trial.questions = draw_questions(trial)
        case Shop():
            assign(trial)
        case None:
            trial.finished_at, trial.closed = now(), not trial.design.plan.interactive
            if trial.participant.has_address:
                outbox.queue_plan(trial)
