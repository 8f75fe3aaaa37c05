"""Consent: the start of a journey."""

from sqlalchemy import bindparam, select

from webshop.errors import UserError
from webshop.journey.contact import Contact, store_contact
from webshop.journey.entry import Entry, host_with_room
from webshop.journey.steps import enter_step
from webshop.journey.trials import trial_for_id, trial_in_browser
from webshop.language import _, spoken
from webshop.models.database import db, insert_row, now, transaction
from webshop.models.participants import Household, Participant, Trial, new_code
from webshop.models.studies import Study, lock_study

_HOUSEHOLD = (
    select(Participant.household_id).where(Participant.browser_key == bindparam("browser")).limit(1)
)


def enrol(
    study: Study,
    browser_key: str,
    device: str | None,
    contact: Contact | None,
    entry: Entry,
    *,
    simulated: bool,
) -> Trial:
    with transaction():
        lock_study(study)
        if study.simulated != simulated:
            raise UserError("A study has real households or simulated ones, and never both.")
        # A browser that joins a second study is the same household.
        household = db.session.connection().scalar(_HOUSEHOLD, {"browser": browser_key})
        if household and (trial := trial_in_browser(study.name, browser_key)):
            return trial
        if entry.external_id and (trial := trial_for_id(study, entry.external_id)):
            return trial  # in another browser at the same moment; this one is offered to resume
        arms, scale_id = [entry.arm] if entry.arm else [], study.current_scale_id()
        if entry.host:
            if not (host := host_with_room(study, entry.host)):
                raise UserError(_("This invitation no longer works"))
            household, arms = host.participant.household_id, host.participant.arms
            scale_id = host.scale_id
        elif not household or "together" in study.design.kinds:  # where only inviting makes one
            household = insert_row(Household)
        study.enrolled += 1
        participant = Participant(
            study=study,
            household_id=household,
            number=study.enrolled,
            browser_key=browser_key,
            code=new_code() if study.design.plan.interactive else None,
            language=spoken.get(),
            device=device,
            simulated=simulated,
            external_id=entry.external_id,
            arms=arms,
            consent_version=study.design.consent.version,
            consented_at=now(),
        )
        trial = Trial(
            participant=participant,
            scale_id=scale_id,
            round=1,
            position=1,
            steps_done=0,
            carried_out=[],
        )
        enter_step(trial)
        db.session.add(trial)
        if contact:
            store_contact(trial, contact)
        return trial
