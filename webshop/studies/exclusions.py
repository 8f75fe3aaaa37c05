"""Overruling a design's exclusion rules for one participant, either way. No data is deleted."""

from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.participants import Participant
from webshop.models.site import lock_site
from webshop.studies.lifecycle import find_study

LONGEST_REASON = 500


def exclude(name: str, participant_id: int, reason: str) -> None:
    with transaction():
        participant = _find(name, participant_id)
        if participant.excluded is False and not reason.strip():
            participant.excluded = participant.exclusion_reason = None
            log(f"let the design's rules exclude participant {participant_id} again", name)
        elif (participant.excluded, participant.exclusion_reason) != (True, _checked(reason)):
            participant.excluded, participant.exclusion_reason = True, _checked(reason)
            log(f"excluded participant {participant_id}: {participant.exclusion_reason}", name)


def include(name: str, participant_id: int, reason: str) -> None:
    """Undoes an exclusion. Going against one of the design's rules takes a reason."""
    with transaction():
        participant = _find(name, participant_id)
        if not participant.why_excluded:
            return
        if participant.screened_out:
            raise UserError("Someone who was screened out never took part, so cannot be included.")
        participant.excluded = participant.exclusion_reason = None
        if participant.why_excluded:
            participant.excluded, participant.exclusion_reason = False, _checked(reason)
        why = f": {_checked(reason)}" if reason.strip() else ""
        log(f"included participant {participant_id} again{why}", name)


def _find(name: str, participant_id: int) -> Participant:
    lock_site()
    study = find_study(name)
    known = 0 < participant_id < 2**31
    participant = (
        db.session.get(Participant, participant_id, populate_existing=True) if known else None
    )
    if not participant or participant.study_id != study.id:
        raise UserError(f"'{name}' has no participant {participant_id}.")
    return participant


def _checked(reason: str) -> str:
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON:
        raise UserError(f"Give a reason, of up to {LONGEST_REASON} characters.")
    return reason
