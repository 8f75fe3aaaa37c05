"""When unattended recalibration is due, who runs it, and how it last went."""

from datetime import UTC, datetime, timedelta

import msgspec
from msgspec.structs import replace
from sqlalchemy import Select, func, select
from sqlalchemy.exc import IntegrityError

from webshop.models.database import db, now, transaction
from webshop.models.participants import Participant, Trial
from webshop.models.records import FollowUp
from webshop.models.site import LEARNING, SiteValue, set_site_value
from webshop.models.studies import Study

ENOUGH_NEW = 25
PAUSE = timedelta(hours=1)
NEVER = datetime(1970, 1, 1, tzinfo=UTC)


class Mark(msgspec.Struct, frozen=True):
    """How far the answers went when an attempt began."""

    at: datetime = NEVER
    participant_id: int = 0


class Attempt(msgspec.Struct, frozen=True):
    claimed_at: datetime = NEVER
    seen: Mark = Mark()
    refused_because: str | None = None

    def refusal_since(self, newest_version_at: datetime) -> str | None:
        """A refusal is old news once a version has been made after it."""
        return self.refused_because if self.seen.at > newest_version_at else None


def last_attempt(*, lock: bool = False) -> Attempt:
    query = select(SiteValue.value).where(SiteValue.name == LEARNING)
    stored = db.session.scalar(query.with_for_update() if lock else query)
    return msgspec.json.decode(stored, type=Attempt) if stored else Attempt()


def claim_if_due() -> bool:
    """True for one caller only, however many ask at once."""
    last = last_attempt()
    if now() < last.claimed_at + PAUSE or not (_wanted() and _enough_since(last.seen)):
        return False
    try:
        with transaction():
            if last_attempt(lock=True) != last:
                return False
            claimed = _encode(replace(last, claimed_at=now()))
            if last == Attempt():  # no row to lock yet, so its key decides
                db.session.add(SiteValue(name=LEARNING, value=claimed))
            else:
                set_site_value(LEARNING, claimed)
    except IntegrityError:
        return False
    return True


def present_mark() -> Mark:
    return Mark(now(), db.session.scalar(select(func.max(Participant.id))) or 0)


def note_attempt(seen: Mark, refused_because: str | None) -> None:
    with transaction():
        noted = replace(last_attempt(lock=True), seen=seen, refused_because=refused_because)
        set_site_value(LEARNING, _encode(noted))


def _wanted() -> bool:
    is_open = select(Study).where(Study.opened_at.is_not(None), Study.closed_at.is_(None))
    return any(
        study.design.keeps_learning and not study.simulated for study in db.session.scalars(is_open)
    )


def _enough_since(seen: Mark) -> bool:
    real = select(Trial.id).join(Trial.participant).where(Participant.simulated.is_(False))
    # By id, which has an index. Those who were halfway are learnt from, but not counted here.
    answered = real.where(Participant.id > seen.participant_id, Trial.answered_at.is_not(None))
    followed_up = select(FollowUp.id).where(
        FollowUp.answered_at > seen.at, real.where(Trial.id == FollowUp.trial_id).exists()
    )
    return _has_enough(answered) or _has_enough(followed_up)


def _has_enough(rows: Select[int]) -> bool:
    return len(db.session.scalars(rows.limit(ENOUGH_NEW)).all()) == ENOUGH_NEW


def _encode(attempt: Attempt) -> str:
    return msgspec.json.encode(attempt).decode()
