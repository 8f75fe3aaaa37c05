"""A follow-up's answers, as the start of the next round of advice."""

from sqlalchemy import select

from webshop.journey.answer import place_on_scale
from webshop.journey.lists import make_list
from webshop.journey.steps import enter_step
from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.people import current_people_id
from webshop.models.plans import Answers, choices, current_profile, marks
from webshop.models.records import Answer, Barrier, Choice, FollowUp, Mark, Report, Status
from webshop.models.spaces import current_space_id
from webshop.models.studies import materials

SETTLED = {Status.BEFORE: Mark.ALREADY_DONE, Status.DROPPED: Mark.NOT_FOR_ME}
OUT_OF_THEIR_HANDS = (Barrier.LANDLORD, Barrier.IMPOSSIBLE)


def start_next_round(last: Trial, statuses: dict[str, Status]) -> None:
    """Call inside the transaction that stores the follow-up's answers."""
    participant, home = last.participant, last.home.answers
    scale_id = participant.study.current_scale_id()
    if home and not home.fit(materials(scale_id).catalogue.homes):
        scale_id = last.scale_id
    measures = materials(scale_id).catalogue.by_id
    done = [measure for measure, status in statuses.items() if status == Status.DONE]
    trial = Trial(
        participant=participant,
        round=last.round + 1,
        position=1,
        scale_id=scale_id,
        steps_done=0,
        home_json=last.home_json,
        carried_out=last.carried_out + done,
        questions=[],
        arm=last.arm,
        also_done=last.also_done,
    )
    db.session.add(trial)
    if not last.arm:  # it left before any advice, so it takes all the steps
        enter_step(trial)
        return
    trial.steps_done = trial.design.steps.index(trial.design.shop)
    trial.space_id = current_space_id(participant.study)
    trial.people_id = current_people_id(participant.study)
    db.session.flush()

    place_on_scale(trial, _evidence(trial))
    trial.assigned_at = now()
    if not last.has_list:  # it left in its arm's intake, and goes on there
        trial.steps_done = trial.design.assigns_at
        enter_step(trial)
        return
    household = current_profile(trial)
    dated = choices(last)
    # What is under way stays in the plan. The rest is set aside, where it can be undone.
    settled = {
        measure: SETTLED[status] for measure, status in statuses.items() if status in SETTLED
    }
    kept = {
        measure: mark
        for measure, mark in (marks(last) | settled).items()
        if measure in measures and measure not in household.skipped
    }
    for measure, mark in kept.items():
        when = dated[measure].planned_for if mark == Mark.CHOSEN else None
        ahead = when if when and when >= now().date() else None
        db.session.add(
            Choice(trial_id=trial.id, measure_id=measure, mark=mark, at=now(), planned_for=ahead)
        )
    trial.assigned_at = now()
    make_list(trial, household, keep=kept.keys())


def _evidence(trial: Trial) -> Answers:
    """The intake, overruled by each follow-up in turn. "Not yet" says nothing about ability."""
    own = Trial.participant_id == trial.participant_id
    intake = select(Answer.measure_id, Answer.answer).join(Trial).where(own).order_by(Trial.round)
    evidence: Answers = dict(db.session.execute(intake).all())
    reports = select(Report).join(FollowUp).join(Trial).where(own).order_by(Trial.round)
    for report in db.session.scalars(reports):
        if report.status in (Status.DONE, Status.BEFORE):
            evidence[report.measure_id] = True
        elif report.status == Status.DROPPED and report.barrier not in OUT_OF_THEIR_HANDS:
            evidence[report.measure_id] = False
    return evidence
