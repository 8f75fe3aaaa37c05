"""Overruling a design's exclusion rules for one participant, either way. No data is deleted."""

from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.participants import Participant
from webshop.studies.lifecycle import find_study

LONGEST_REASON = 500


def exclude(name: str, participant_id: int, reason: str) -> None:
    with transaction():
        participant = _find(name, participant_id)
        if (participant.excluded, participant.exclusion_reason) != (
            True,
            reason := _checked(reason),
        ):
            participant.excluded, participant.exclusion_reason = True, reason
            log(f"excluded participant {participant_id}: {reason}", name)


def include(name: str, participant_id: int, reason: str) -> None:
    """Undoes an exclusion. Going against one of the design's rules takes a reason."""
    with transaction():
        participant = _find(name, participant_id)
        if not participant.why_excluded:
            return
        participant.excluded = participant.exclusion_reason = None
        if participant.why_excluded:
            participant.excluded, participant.exclusion_reason = False, _checked(reason)
        log(
            f"included participant {participant_id} again: {reason.strip()[:LONGEST_REASON]}".strip(
                ": "
            ),
            name,
        )


def _find(name: str, participant_id: int) -> Participant:
    known = 0 < participant_id < 2**31
    participant = (
        db.session.get(Participant, participant_id, populate_existing=True) if known else None
    )
    if not participant or participant.study_id != find_study(name).id:
        raise UserError(f"'{name}' has no participant {participant_id}.")
    return participant


def _checked(reason: str) -> str:
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON:
        raise UserError(f"Give a reason, of up to {LONGEST_REASON} characters.")
    return reason
