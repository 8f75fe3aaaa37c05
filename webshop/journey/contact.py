"""How a household wants to hear from us: its address, its language, and when to stop."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, delete, select, true

from webshop.designs.steps import ComeBack
from webshop.journey.trials import changing
from webshop.language import Language
from webshop.mail import outbox
from webshop.models.address_uses import AddressUse
from webshop.models.database import db, insert_row, now
from webshop.models.outbox import MailKind
from webshop.models.participants import Address, Participant, Trial, address_of, new_code, new_token
from webshop.models.records import FollowUp
from webshop.models.scrub import scrub
from webshop.models.site import fingerprint
from webshop.models.wishes import WishKind, note_wish

# Brief, because the next person at this browser must not see or redirect the address.
CORRECTION_TIME = timedelta(minutes=30)
MAX_CORRECTIONS = 2
_OTHER_USER = (
    select(true())
    .select_from(Participant)
    .join(Address)
    .where(Address.folded == bindparam("address"), Participant.id != bindparam("me"))
    .where(Participant.study_id + 0 == bindparam("study"))  # + 0: search by the address
    .union_all(select(true()).where(AddressUse.fingerprint == bindparam("erased")))
    .limit(1)
)


@dataclass(frozen=True)
class Contact:
    email: str
    follow_up: bool


def can_give_address(trial: Trial) -> bool:
    """If it gave none at the start, or has carried on since its address was erased."""
    participant, design, erased = (
        trial.participant,
        trial.design,
        trial.participant.address_erased_at,
    )
    again = erased and (design.follow_up.next_round or (trial.finished_at or erased) > erased)
    fits = design.asks_address and not participant.screened_out
    return fits and bool(again or not participant.address_given_at)


def give_address(trial: Trial, contact: Contact) -> None:
    with changing(trial):
        if not can_give_address(trial):
            return
        participant = trial.participant
        if not participant.address_given_at:
            store_contact(trial, contact)
            return
        participant.address_erased_at = None
        _keep_address(participant, contact)
        outbox.queue_plan(trial)
        if contact.follow_up:
            _ask_follow_up(trial)


def store_contact(trial: Trial, contact: Contact) -> None:
    participant = trial.participant
    participant.address_given_at = now()
    participant.repeated_address = _is_repeated(participant, contact)
    if contact.follow_up:
        participant.follow_up_consented_at = participant.address_given_at
    db.session.flush()  # one who is just enrolling has no id yet
    _keep_address(participant, contact)
    if trial.finished_at:
        outbox.queue_plan(trial)
    if isinstance(step := trial.current_step, ComeBack):
        outbox.queue_invitation(trial, step)
    if contact.follow_up and not trial.has_yet_to_come_back:
        # A plan that stays open may be weeks old, and is still being worked on.
        visit = trial.finished_at if trial.closed and trial.finished_at else now()
        outbox.queue_follow_up(trial, visit=visit)


def _keep_address(participant: Participant, contact: Contact) -> None:
    email = contact.email
    insert_row(Address, participant_id=participant.id, email=email, folded=email.lower())


def _is_repeated(participant: Participant, contact: Contact) -> bool:
    """Whoever gave an address first is not flagged for it."""
    folded, study = contact.email.lower(), participant.study.id
    others = {"address": folded, "study": study, "me": participant.id or 0}
    others["erased"] = given_before(folded, study)
    return bool(db.session.connection().scalar(_OTHER_USER, others))


def given_before(folded: str, study_id: int) -> str:
    """What is left, for a while, of an address that the site erased."""
    return fingerprint(folded, f"study {study_id}")


def can_ask_follow_up(trial: Trial) -> bool:
    """Where there are rounds, each follow-up is the household's own choice."""
    return trial.participant.has_address and round_lacks_follow_up(trial)


def round_lacks_follow_up(trial: Trial) -> bool:
    if trial.closed or not trial.design.follow_up.next_round:
        return False
    return not db.session.scalar(select(FollowUp.id).where(FollowUp.trial_id == trial.id))


def ask_follow_up(trial: Trial) -> None:
    with changing(trial):
        _ask_follow_up(trial)


def _ask_follow_up(trial: Trial) -> None:
    if can_ask_follow_up(trial):
        participant = trial.participant
        participant.follow_up_consented_at = participant.follow_up_consented_at or now()
        outbox.queue_follow_up(trial, visit=now())


def choose_language(trial: Trial, language: Language) -> None:
    with changing(trial):
        trial.participant.language = language


def correctable_address(trial: Trial) -> Address | None:
    participant = trial.participant
    if trial.round > 1 or not (trial.finished_at and participant.address_given_at):
        return None
    if now() > max(trial.finished_at, participant.address_given_at) + CORRECTION_TIME:
        return None
    address = address_of(participant.id)
    return address if address and address.corrections < MAX_CORRECTIONS else None


def correct_address(trial: Trial, contact: Contact) -> None:
    with changing(trial):
        address = correctable_address(trial)
        if address and address.email != contact.email:
            trial.participant.repeated_address = _is_repeated(trial.participant, contact)
            address.email, address.folded = contact.email, contact.email.lower()
            address.corrections += 1
            trial.participant.token = new_token()  # the old link may have reached a stranger
            trial.participant.code = trial.participant.code and new_code()
            outbox.cancel(trial, MailKind.PLAN)
            outbox.queue_plan(trial)


def stop_mail(trial: Trial) -> None:
    if trial.participant.has_address:
        with changing(trial):
            erase_address(trial)
            note_wish(trial.participant, WishKind.STOP)
        scrub()


def erase_address(trial: Trial) -> None:
    participant = trial.participant
    if participant.has_address:
        participant.mail_stopped_at = now()
        db.session.execute(delete(Address).where(Address.participant_id == participant.id))
        outbox.cancel(trial, *MailKind)
