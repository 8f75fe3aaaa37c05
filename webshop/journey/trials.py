"""Finding a household's latest trial, and holding it while it changes."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import contains_eager

from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.participants import Participant, Trial, lock_participant
from webshop.models.studies import Study

_TRIALS = (
    select(Trial)
    .join(Trial.participant)
    .join(Participant.study)
    .options(contains_eager(Trial.participant).contains_eager(Participant.study))
    .order_by(Trial.id.desc())
)
# Built once: every request runs these.
_IN_BROWSER = _TRIALS.where(
    Study.name == bindparam("study"), Participant.browser_key == bindparam("browser")
)
_AFRESH = select(Trial).where(Trial.id == bindparam("id")).execution_options(populate_existing=True)


class Erased(UserError):
    """It withdrew a moment ago, or its preview or simulation was deleted."""


def trial_in_browser(study_name: str, browser_key: str) -> Trial | None:
    return db.session.scalar(_IN_BROWSER, {"study": study_name, "browser": browser_key})


def trial_for_token(token: str) -> Trial | None:
    return db.session.scalar(_TRIALS.where(Participant.token == token))


def trial_of(participant_id: int) -> Trial | None:
    return db.session.scalar(_TRIALS.where(Participant.id == participant_id))


def trial_for_id(study: Study, external_id: str) -> Trial | None:
    return db.session.scalar(_with_id(study, external_id))


def first_trial_for_id(study: Study, external_id: str) -> Trial | None:
    return db.session.scalar(_with_id(study, external_id).order_by(None).order_by(Trial.id))


def _with_id(study: Study, external_id: str) -> Select[Trial]:
    return _TRIALS.where(Participant.study_id == study.id, Participant.external_id == external_id)


def trials_of_round(trial: Trial) -> list[Trial]:
    """One, unless the design is within subjects."""
    if not trial.design.for_each_arm:
        return [trial]
    return list(db.session.scalars(_TRIALS.where(Participant.id == trial.participant_id)))


@contextmanager
def changing(trial: Trial) -> Iterator[None]:
    """A transaction in which `trial` is up to date, and other requests of its household wait."""
    with transaction():
        lock_participant(trial.participant_id)
        if not db.session.scalar(_AFRESH, {"id": trial.id}):
            raise Erased("That household no longer exists.")
        yield
