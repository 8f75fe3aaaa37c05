"""Moving on through a design's steps."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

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


class Keeper(NamedTuple):
    """How a visit's progress is kept: in the database, or in memory for a simulation."""

    now: Callable[[], datetime]
    profile: Callable[[Trial], Profile]
    add_trial: Callable[..., Trial]  # after the given one, with the given columns
    assign: Callable[[Trial], None]
    invite_back: Callable[[Trial, ComeBack], None]
    finish: Callable[[Trial], None]


def read_information(trial: Trial, step: Information) -> None:
    with changing(trial):
        if trial.current_step == step:
            complete_step(trial, step)


def complete_step(trial: Trial, step: Step) -> None:
    """Call inside the transaction that stores the step's answers."""
    log_form_event(trial, step, "complete")
    outbox.count_follow_up_from_now(move_on(trial, _STORED))


def move_on(trial: Trial, keeper: Keeper) -> Trial:
    trial.steps_done += 1
    repeated, arms = trial.design.for_each_arm, len(trial.design.arms)
    if repeated and trial.steps_done == repeated.stop and trial.position < arms:
        trial.closed = True
        trial = keeper.add_trial(
            trial,
            position=trial.position + 1,
            steps_done=repeated.start,
            ability=trial.ability,
            ability_se=trial.ability_se,
            also_done=trial.also_done,
        )
    return enter_step(trial, keeper)


def enter_step(trial: Trial, keeper: Keeper | None = None) -> Trial:
    """Returns the trial in hand, which is the next arm's if this one has nothing left to ask."""
    keeper, step = keeper or _STORED, trial.current_step
    _flag_speeder(trial, keeper.now())
    if not step:
        keeper.finish(trial)
    elif not trial.arm and trial.steps_done >= trial.design.assigns_at:
        keeper.assign(trial)
    elif isinstance(step, ComeBack):
        keeper.invite_back(trial, step)
    match step:
        case Questions():
            trial.questions = draw_questions(trial)
        case Feedback() | Shop() if not trial.has_list:
            make_list(trial, keeper.profile(trial))
    if isinstance(step, Judging) and open_page(trial, step, keeper.profile(trial)) is None:
        return move_on(trial, keeper)
    return trial


def _flag_speeder(trial: Trial, moment: datetime) -> None:
    """At the end, or where it first has to wait, since waiting would hide any hurry."""
    if trial.round == 1 and isinstance(trial.current_step, ComeBack | Together | None):
        seconds = (moment - trial.participant.consented_at).total_seconds()
        trial.participant.speeder |= seconds < trial.design.analysis.fastest_seconds


def _add_trial(last: Trial, **columns: object) -> Trial:
    trial = Trial(
        participant=last.participant,
        round=last.round,
        scale_id=last.scale_id,
        space_id=last.space_id,
        people_id=last.people_id,
        home_json=last.home_json,
        carried_out=last.carried_out,
        **columns,
    )
    if "short-list" in last.design.parts:  # a whole list is the same in every turn
        trial.done_too |= {m for m, mark in marks(last).items() if mark == Mark.ALREADY_DONE}
    db.session.add(trial)
    db.session.flush()
    return trial


def _invite_back(trial: Trial, step: ComeBack) -> None:
    if trial.participant.has_address:
        outbox.queue_invitation(trial, step)


def _finish(trial: Trial) -> None:
    participant, design, finished = trial.participant, trial.design, now()
    for each in trials_of_round(trial):
        each.finished_at, each.closed = finished, not design.plan.interactive
    if participant.has_address:
        outbox.queue_plan(trial)


_STORED = Keeper(now, current_profile, _add_trial, assign, _invite_back, _finish)
