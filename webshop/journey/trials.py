"""Finding a household's latest trial, and holding it while it changes."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import bindparam, select

from webshop.models.database import db, transaction
from webshop.models.participants import Participant, Trial
from webshop.models.studies import Study

_TRIALS = select(Trial).join(Trial.participant).order_by(Trial.round.desc())
# Built once: every request runs it.
_IN_BROWSER = _TRIALS.join(Participant.study).where(
    Study.name == bindparam("study"), Participant.browser_key == bindparam("browser")
)


def trial_in_browser(study_name: str, browser_key: str) -> Trial | None:
    return db.session.scalar(_IN_BROWSER, {"study": study_name, "browser": browser_key})


def trial_for_token(token: str) -> Trial | None:
    return db.session.scalar(_TRIALS.where(Participant.token == token))


@contextmanager
def changing(trial: Trial) -> Iterator[None]:
    """A transaction in which `trial` is up to date, and other requests for it wait."""
    with transaction():
        if db.engine.name != "sqlite":
            # On its own: a query that waited for a lock would join rows from before the wait.
            db.session.execute(select(Trial.id).where(Trial.id == trial.id).with_for_update())
        db.session.get_one(Trial, trial.id, populate_existing=True)
        yield
