"""The state of a study's mail."""

from collections import Counter, defaultdict
from datetime import timedelta

from sqlalchemy import case, func, select

from webshop.models.database import db, now
from webshop.models.outbox import WITHHELD, Mail
from webshop.models.participants import Participant, Trial
from webshop.models.studies import Study

STATES = {
    "sent": "Sent",
    "scheduled": "Due later",
    "stuck": "Late, or being retried",
    "refused": "Refused for good",
    "withheld": "Not sent: that address has had too much mail",
    "cancelled": "Not sent: stopped, or no longer needed",
}
LATE = timedelta(minutes=2)


def mail_states(study: Study) -> dict[str, Counter[str]]:
    """By kind of mail."""
    state = case(
        (Mail.sent_at.is_not(None), "sent"),
        (Mail.error == WITHHELD, "withheld"),
        (Mail.due_at.is_(None), case((Mail.error.is_(None), "cancelled"), else_="refused")),
        (Mail.error.is_not(None) | (Mail.due_at < now() - LATE), "stuck"),
        else_="scheduled",
    )
    own = select(Trial.id).join(Trial.participant).where(Participant.study_id == study.id)
    each = select(Mail.kind, state.label("state")).where(Mail.trial_id.in_(own)).subquery()
    states: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind, name, count in db.session.execute(
        select(each.c.kind, each.c.state, func.count()).group_by(*each.c)
    ):
        states[kind][name] = count
    return dict(states)
