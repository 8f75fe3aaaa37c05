"""From consent to follow-up: how many got how far, in which arm, and when they came."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import func, select

from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.records import FollowUp
from webshop.models.studies import Study

STAGES = ("assigned", "finished", "excluded", "follow_up_agreed", "follow_up_answered")


@dataclass
class Flow:
    consented: int = 0
    finished: int = 0
    counting: int = 0  # finished, and not excluded
    screened_out: int = 0
    unassigned: int = 0  # apart from those screened out
    by_arm: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    stopped_at: Counter[str] = field(default_factory=Counter)  # by step; some are still on it


def flow(study: Study) -> Flow:
    """Within subjects, each household counts in every arm that it reached."""
    design, result = study.design, Flow()
    first_round = (Participant.study_id == study.id, Trial.round == 1)
    traits = (
        Trial.position,
        Trial.arm,
        Trial.steps_done,
        Participant.is_excluded(design),
        Participant.follow_up_consented_at.is_not(None),
        Trial.finished_at.is_not(None),
        Participant.screened_out,
    )
    counts = select(*traits, func.count()).join(Trial.participant).where(*first_round)
    repeated = design.for_each_arm
    for (
        position,
        arm,
        steps_done,
        excluded,
        agreed,
        finished,
        screened,
        count,
    ) in db.session.execute(counts.group_by(*traits)):
        if position == 1:
            result.consented += count
            result.finished += count * finished
            result.unassigned += count * (arm is None and not screened)
            result.counting += count * (finished and not excluded)
            result.screened_out += count * screened
        if arm:
            reached = dict(zip(STAGES, (True, finished, excluded, agreed), strict=False))
            result.by_arm[arm].update({stage: count for stage in reached if reached[stage]})
        went_on = repeated and steps_done == repeated.stop and position < len(design.arms)
        if not (finished or went_on or screened):
            result.stopped_at[design.steps[steps_done].name] += count

    answering = Trial.__table__.alias()
    answered = (
        select(answering.c.participant_id)
        .join(FollowUp, FollowUp.trial_id == answering.c.id)
        .where(FollowUp.answered_at.is_not(None))
    )
    by_arm = select(Trial.arm, func.count()).join(Trial.participant).group_by(Trial.arm)
    for arm, count in db.session.execute(by_arm.where(*first_round, Participant.id.in_(answered))):
        if arm:
            result.by_arm[arm]["follow_up_answered"] = count
    return result


def arrivals(study: Study) -> dict[date, int]:
    """Consents on each day that had any, in UTC."""
    day = func.date(Participant.consented_at)
    counts = select(day, func.count()).where(Participant.study_id == study.id).group_by(day)
    return {
        date.fromisoformat(str(when)): n for when, n in db.session.execute(counts.order_by(day))
    }
