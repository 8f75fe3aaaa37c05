"""A household's members, and the one list that they get."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import select

from webshop.designs.steps import Together
from webshop.journey.lists import make_list, note
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.plans import current_profile
from webshop.models.studies import lock_study
from webshop.recommenders.listing import Profile


def members_of(trial: Trial) -> list[Trial]:
    """Itself included. One who was screened out is not waited for."""
    own = trial.participant
    same = (Participant.household_id == own.household_id, Participant.study_id + 0 == own.study_id)
    found = select(Trial).join(Trial.participant).where(*same, ~Participant.screened_out)
    fresh = found.order_by(Participant.number).execution_options(populate_existing=True)
    return list(db.session.scalars(fresh))


def lives_with(trial: Trial, number: int) -> bool:
    return any(member.participant.number == number for member in members_of(trial))


def is_ready(trial: Trial, step: Together) -> bool:
    return trial.steps_done >= trial.design.steps.index(step)


def go_on_together(trial: Trial, step: Together) -> None:
    with changing(trial):
        if trial.current_step == step:
            # Or two members who press at once would each make a list.
            study = trial.participant.study
            lock_study(study)
            share_list(trial, step, members_of(trial), current_profile)
            complete_step(trial, step)


def share_list(
    trial: Trial, step: Together, members: list[Trial], profile: Callable[[Trial], Profile]
) -> None:
    """The first to go on fixes it, for those who are ready. Whoever comes later gets the same."""
    if made := next((each for each in members if each.has_list), None):
        trial.order, trial.highlighted, trial.opens_at = made.order, made.highlighted, made.opens_at
        trial.list_json, trial.space_id = made.list_json, made.space_id
        trial.people_id = made.people_id
        return
    ready = [each for each in members if is_ready(each, step)]
    profiles = tuple(map(profile, ready))
    skipped = frozenset().union(*(each.skipped for each in profiles))
    make_list(trial, replace(profiles[0], skipped=skipped, members=profiles))
    note(trial, members=tuple(each.participant.number for each in ready))
