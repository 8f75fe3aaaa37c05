"""Consent: the start of a journey."""

from sqlalchemy import select

from webshop.journey.contact import Contact, store_contact
from webshop.journey.steps import enter_step
from webshop.journey.trials import trial_in_browser
from webshop.language import spoken
from webshop.models.database import db, now, transaction
from webshop.models.participants import Household, Participant, Trial, new_code
from webshop.models.studies import Study


def enrol(study: Study, browser_key: str, device: str | None, contact: Contact | None) -> Trial:
    with transaction():
        db.session.refresh(study, ["enrolled"], with_for_update={"key_share": True})
        if trial := trial_in_browser(study.name, browser_key):
            return trial
        household = _household_of(browser_key)
        scale_id = study.current_scale_id()
        study.enrolled += 1
        participant = Participant(
            study=study,
            household=household,
            number=study.enrolled,
            browser_key=browser_key,
            code=new_code() if study.design.plan.interactive else None,
            language=spoken.get(),
            device=device,
            consent_version=study.design.consent.version,
            consented_at=now(),
        )
        trial = Trial(participant=participant, scale_id=scale_id, steps_done=0, carried_out=[])
        enter_step(trial)
        db.session.add(trial)
        if contact:
            db.session.flush()
            store_contact(trial, contact)
        return trial


def _household_of(browser_key: str) -> Household:
    """A browser that joins a second study is the same household."""
    known = select(Household).join(Participant).where(Participant.browser_key == browser_key)
    return db.session.scalar(known.limit(1)) or Household()
