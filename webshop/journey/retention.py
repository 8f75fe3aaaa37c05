"""Erasing each address once no more mail is due."""

from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, or_, select, update

from webshop.designs.schema import Design
from webshop.journey.contact import CORRECTION_TIME, given_before
from webshop.models.address_uses import delete_old_uses, note_use
from webshop.models.database import db, now, transaction
from webshop.models.outbox import Mail
from webshop.models.participants import Address, Participant, Trial
from webshop.models.records import FollowUp
from webshop.models.scrub import scrub
from webshop.models.site import lock_site
from webshop.models.studies import Study

# Such a plan is worked on for weeks. Its household may ask for its link, or another follow-up.
AFTER_AN_INTERACTIVE_PLAN = timedelta(days=30)
LATECOMERS = timedelta(days=30)  # after an invitation to come back
BATCH = 200  # households wait while one is erased


def address_kept_for(design: Design) -> timedelta:
    """After the last mail, or the last answer."""
    return AFTER_AN_INTERACTIVE_PLAN if design.plan.interactive else timedelta(0)


def erase_spent_addresses() -> None:
    for study in db.session.scalars(select(Study)).all():
        spent = [] if study.simulated else db.session.scalars(_spent(study)).all()
        for start in range(0, len(spent), BATCH):
            _erase(study, list(spent[start : start + BATCH]))
    with transaction():
        delete_old_uses()
    scrub()


def _spent(study: Study) -> Select[int]:
    def a_trial_has(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return select(Trial.id).where(Trial.participant_id == Participant.id, *conditions).exists()

    design, kept = study.design, address_kept_for(study.design)
    lately = now() - max(kept, CORRECTION_TIME)
    wait = design.come_back.days + LATECOMERS.days if design.come_back else 0
    own_mail = Mail.trial_id == Trial.id
    needed = [
        a_trial_has(own_mail, Mail.due_at.is_not(None)),
        Participant.address_given_at > lately,
        a_trial_has(Trial.finished_at > lately),
        # It may yet finish, and then gets its plan.
        (Participant.address_given_at > now() - timedelta(max(design.follow_up.days, wait)))
        & ~a_trial_has(Trial.finished_at.is_not(None)),
    ]
    if kept:
        needed.append(a_trial_has(own_mail, Mail.sent_at > lately))
        needed.append(a_trial_has(FollowUp.trial_id == Trial.id, FollowUp.answered_at > lately))
    with_address = select(Participant.id).join(Address)
    return with_address.where(Participant.study_id + 0 == study.id, ~or_(*needed))  # + 0: from them


def _erase(study: Study, candidates: list[int]) -> None:
    with transaction():
        lock_site()
        chosen = Participant.id.in_(candidates)
        db.session.execute(select(Participant.id).where(chosen).with_for_update(key_share=True))
        still = db.session.scalars(_spent(study).where(chosen)).all()
        theirs = Address.participant_id.in_(still)
        for address in db.session.scalars(select(Address.folded).where(theirs)).all():
            note_use(given_before(address, study.id))
        db.session.execute(delete(Address).where(theirs))
        erased = update(Participant).where(Participant.id.in_(still))
        db.session.execute(erased.values(address_erased_at=now()))
