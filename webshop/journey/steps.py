"""Moving on through a design's steps."""

from collections.abc import Callable
from datetime import datetime

from webshop.designs.steps import (
    ComeBack,
    Feedback,
    Information,
    Judging,
    Questions,
    Shop,
    Step,
    Together,
)
from webshop.journey.assign import assign
from webshop.journey.events import log_form_event
from webshop.journey.lists import make_list
from webshop.journey.pages import open_page
from webshop.journey.questions import draw_questions
from webshop.journey.trials import changing, trials_of_round
from webshop.mail import outbox
from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.plans import current_profile, marks
from webshop.models.records import Mark
from webshop.recommenders.listing import Profile


def read_information(trial: Trial, step: Information) -> None:
    with changing(trial):
        if trial.current_step == step:
            complete_step(trial, step)


def complete_step(trial: Trial, step: Step) -> None:
    """Call inside the transaction that stores the step's answers."""
    log_form_event(trial, step, "complete")
    outbox.count_follow_up_from_now(_move_on(trial))


def next_arm_is_due(trial: Trial) -> bool:
    repeated, arms = trial.design.for_each_arm, len(trial.design.arms)
    return bool(repeated) and trial.steps_done == repeated.stop and trial.position < arms


def is_due_an_arm(trial: Trial) -> bool:
    return not trial.arm and trial.steps_done >= trial.design.assigns_at


def flag_speeder(trial: Trial, moment: datetime) -> None:
    """At the end, or where it first has to wait, since waiting would hide any hurry."""
    if trial.round == 1 and isinstance(trial.current_step, ComeBack | Together | None):
        seconds = (moment - trial.participant.consented_at).total_seconds()
        trial.participant.speeder |= seconds < trial.design.analysis.fastest_seconds


def enter_step(trial: Trial) -> Trial:
    """Returns the trial in hand, which is the next arm's if this one has nothing left to ask."""
    flag_speeder(trial, now())
    if not trial.current_step:
        _finish(trial)
    elif is_due_an_arm(trial):
        assign(trial)
    elif isinstance(step := trial.current_step, ComeBack) and trial.participant.has_address:
        outbox.queue_invitation(trial, step)
    return trial if prepare_step(trial, lambda: current_profile(trial)) else _move_on(trial)


def prepare_step(trial: Trial, household: Callable[[], Profile]) -> bool:
    """False for a step that has nothing for this household."""
    match step := trial.current_step:
        case Questions():
            trial.questions = draw_questions(trial)
        case Feedback() | Shop() if not trial.has_list:
            make_list(trial, household())
    return not isinstance(step, Judging) or open_page(trial, step, household()) is not None


def _move_on(trial: Trial) -> Trial:
    trial.steps_done += 1
    if next_arm_is_due(trial):
        trial = _next_arm(trial, trial.design.for_each_arm.start)
    return enter_step(trial)


def _next_arm(last: Trial, first_step: int) -> Trial:
    last.closed = True
    trial = Trial(
        participant=last.participant,
        round=last.round,
        position=last.position + 1,
        scale_id=last.scale_id,
        space_id=last.space_id,
        people_id=last.people_id,
        steps_done=first_step,
        home_json=last.home_json,
        carried_out=last.carried_out,
        ability=last.ability,
        ability_se=last.ability_se,
    )
    trial.done_too = last.done_too
    if "short-list" in last.design.parts:  # a whole list is the same in every turn
        trial.done_too |= {m for m, mark in marks(last).items() if mark == Mark.ALREADY_DONE}
    db.session.add(trial)
    db.session.flush()
    return trial


def _finish(trial: Trial) -> None:
    participant, design, finished = trial.participant, trial.design, now()
    for each in trials_of_round(trial):
        each.finished_at, each.closed = finished, not design.plan.interactive
    if participant.has_address:
        outbox.queue_plan(trial)
