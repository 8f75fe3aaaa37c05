"""Who may come in: the state of the study, and the link or id that a household comes with."""

import hmac
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from sqlalchemy import func, select

from webshop.journey.trials import changing
from webshop.mail.links import public_host, site_url
from webshop.models.database import db
from webshop.models.participants import Address, Invitation, Participant, Trial
from webshop.models.studies import Study
from webshop.settings import Settings

# No @, so that an e-mail address cannot reach the export as an id.
ID = re.compile(r"\w[\w .:/-]{0,99}")


class Refusal(Enum):
    NOT_OPEN = auto()
    NO_ORGANISER = auto()
    SIMULATED = auto()
    PAUSED = auto()
    CLOSED = auto()
    FULL = auto()
    NEEDS_LINK = auto()
    NEEDS_ID = auto()
    UNKNOWN_ID = auto()


@dataclass(frozen=True)
class Entry:
    external_id: str | None = None
    arm: str | None = None
    secret: bool = False  # a personal link, which only its owner has; others may know an id


def why_shut(study: Study, settings: Settings) -> Refusal | None:
    if study.preview_of:
        return None
    if study.simulated:
        return Refusal.SIMULATED
    if not study.opened_at:
        return Refusal.NOT_OPEN
    if study.closed_at or study.paused_at:
        return Refusal.CLOSED if study.closed_at else Refusal.PAUSED
    if not study.organiser.is_complete and public_host(site_url(settings)):
        return Refusal.NO_ORGANISER
    target = study.design.recruiting.target
    return (
        Refusal.FULL if target and study.enrolled >= target and _finished(study) >= target else None
    )


def read_entry(study: Study, query: Mapping[str, str]) -> Entry | Refusal:
    design = study.design
    if study.preview_of:
        return Entry()
    arm = None
    if design.assignment.method == "link":
        keys = {link_key(study, f"arm {each.name}"): each.name for each in design.arms}
        if not (arm := keys.get(query.get("k", ""))):
            return Refusal.NEEDS_LINK
    if not design.has_ids:
        return Entry(arm=arm)
    if design.recruiting.via == "personal":
        token = query.get("p", "")
        mine = select(Invitation).filter_by(study_id=study.id, token=token)
        if not (invitation := db.session.scalar(mine) if ID.fullmatch(f"p{token}") else None):
            return Refusal.NEEDS_LINK
        return Entry(invitation.code, arm or invitation.arm, secret=True)
    identified = read_id(study, query)
    return (
        identified
        if isinstance(identified, Refusal)
        else Entry(identified[0], arm or identified[1])
    )


def read_id(study: Study, query: Mapping[str, str]) -> tuple[str, str | None] | Refusal:
    """The id as the study knows it, and its arm if it is on a list."""
    design = study.design
    if not (typed := query.get(design.recruiting.id_parameter, "").strip()):
        return Refusal.NEEDS_ID
    if not ID.fullmatch(typed):
        return Refusal.UNKNOWN_ID
    if design.assignment.method != "list" and design.recruiting.via == "panel":
        return typed, None
    invitation = db.session.get(Invitation, (study.id, typed.casefold()))
    return (invitation.code, invitation.arm) if invitation else Refusal.UNKNOWN_ID


def link_key(study: Study, purpose: str) -> str:
    """Says nothing of what it is for, and cannot be guessed from the study's other links."""
    return hmac.new(str(study.seed).encode(), purpose.encode(), "sha256").hexdigest()[:12]


def move_to_browser(trial: Trial, browser_key: str, entry: Entry) -> bool:
    """False once there is a plan, which an id alone must not reveal."""
    with changing(trial):
        design, participant = trial.design, trial.participant
        has_plan = trial.arm and (
            trial.current_step != design.shop or trial.position * trial.round > 1
        )
        if not entry.secret:
            if has_plan or trial.closed:
                return False
            if address := db.session.get(Address, participant.id):
                address.corrections = Address.MOST_CORRECTIONS  # so it is never shown
        participant.browser_key = browser_key
        return True


def _finished(study: Study) -> int:
    first = (Trial.round == 1, Trial.position == 1, Trial.finished_at.is_not(None))
    counted = (Participant.study_id == study.id, ~Participant.is_excluded(study.design))
    return db.session.scalars(
        select(func.count()).select_from(Trial).join(Participant).where(*first, *counted)
    ).one()
