"""Who may come in: the state of the study, and the link or id that a household comes with."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import Enum, auto
from unicodedata import normalize

from sqlalchemy import func, select

from webshop.designs.questionnaires import Questionnaire
from webshop.journey.trials import changing
from webshop.mail.links import public_host, site_url
from webshop.models.database import db, now
from webshop.models.judgements import said_so_far
from webshop.models.participants import Invitation, Participant, Trial
from webshop.models.plans import marks
from webshop.models.site import fingerprint
from webshop.models.studies import Study
from webshop.settings import Settings

# No @, so that an e-mail address cannot reach the export as an id.
ID = re.compile(r"\w[\w .:/-]{0,99}")
MOST_MEMBERS = 6
PREVIEW_LIFETIME = timedelta(days=1)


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
    NEEDS_MAIL = auto()
    NO_HOUSEHOLD = auto()
    OTHER_HOUSEHOLD = auto()


@dataclass(frozen=True)
class Entry:
    external_id: str | None = None
    arm: str | None = None
    secret: bool = False  # a personal link, which only its owner has; others may know an id
    host: int | None = None  # the number of the member whose invitation this is


def why_shut(study: Study, settings: Settings) -> Refusal | None:
    if study.preview_of:
        return Refusal.CLOSED if now() > study.created_at + PREVIEW_LIFETIME else None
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
    if "h" in query and "together" in design.kinds:
        return _invited(study, query["h"])
    if study.preview_of:
        return Entry()
    arm = None
    if design.assignment.method == "link":
        keys = {link_key(study, f"arm {each.name}"): each.name for each in design.arms}
        if not (arm := keys.get(query.get("k", ""))):
            return Refusal.NEEDS_LINK
    if not design.has_ids:
        return Entry(arm=arm)
    entry = identify(study, query)
    return replace(entry, arm=arm) if arm and isinstance(entry, Entry) else entry


def invitation_key(host: Participant) -> str:
    """With the time, because after a restore its number can be someone else's."""
    purpose = f"household of {host.number} {host.consented_at.isoformat()}"
    return f"{host.number}-{link_key(host.study, purpose)}"


def _invited(study: Study, key: str) -> Entry | Refusal:
    number = re.match("[0-9]{1,9}", key)
    host = number and host_with_room(study, int(number[0]))
    if host and key == invitation_key(host.participant):
        return Entry(host=host.participant.number)
    return Refusal.NO_HOUSEHOLD


def host_with_room(study: Study, number: int) -> Trial | None:
    """None once that member has withdrawn, or its household is full."""
    own = Participant.study_id + 0 == study.id  # + 0: search by the number or the household
    host = db.session.scalar(
        select(Trial).join(Participant).where(own, Participant.number == number)
    )
    if not host:
        return None
    members = select(func.count()).where(
        own, Participant.household_id == host.participant.household_id
    )
    return host if db.session.scalars(members).one() < MOST_MEMBERS else None


def identify(study: Study, query: Mapping[str, str]) -> Entry | Refusal:
    """By a personal link where the study has those, and otherwise by an id."""
    design = study.design
    if design.recruiting.via == "personal":
        token = query.get("p", "")
        mine = select(Invitation).filter_by(study_id=study.id, token=token)
        invitation = db.session.scalar(mine) if ID.fullmatch(f"p{token}") else None
        return (
            Entry(invitation.code, invitation.arm, secret=True)
            if invitation
            else Refusal.NEEDS_LINK
        )
    if not (typed := normalize("NFC", query.get(design.recruiting.id_parameter, "")).strip()):
        return Refusal.NEEDS_ID
    if not ID.fullmatch(typed):
        return Refusal.UNKNOWN_ID
    if design.assignment.method != "list":
        return Entry(typed)
    invitation = db.session.get(Invitation, (study.id, typed.casefold()))
    return Entry(invitation.code, invitation.arm) if invitation else Refusal.UNKNOWN_ID


def link_key(study: Study, purpose: str) -> str:
    """Says nothing of what it is for, and cannot be guessed from the study's other links."""
    return fingerprint(purpose, f"{study.name} {study.created_at.isoformat()}")[:12]


def move_to_browser(trial: Trial, browser_key: str, entry: Entry) -> bool:
    """An id alone moves only a journey that holds nothing private yet."""
    with changing(trial):
        participant = trial.participant
        shopped = trial.has_list and (trial.current_step != trial.design.shop or marks(trial))
        told = trial.home_json or said_so_far(trial) or _has_told_traits(trial)
        later = trial.closed or trial.position * trial.round > 1
        private = shopped or later or told or participant.address_given_at
        if private and not entry.secret:
            return False
        participant.browser_key = browser_key
        return True


def _has_told_traits(trial: Trial) -> bool:
    done = trial.design.steps[: trial.steps_done]
    return any(s.trait for step in done if isinstance(step, Questionnaire) for s in step.scales)


def _finished(study: Study) -> int:
    first = (Trial.round == 1, Trial.position == 1, Trial.finished_at.is_not(None))
    counted = (Participant.study_id == study.id, ~Participant.is_excluded(study.design))
    households = func.count(Participant.household_id.distinct())
    return db.session.scalars(
        select(households).select_from(Trial).join(Participant).where(*first, *counted)
    ).one()
