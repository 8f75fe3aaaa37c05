"""Finding a plan again: by its printed code, or by having its link sent once more."""

import re
from datetime import timedelta

from sqlalchemy import select

from webshop.journey.trials import changing, trial_for_token
from webshop.mail import outbox
from webshop.models.database import db, now
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Address, Participant, Trial

# Anyone can type anyone's address.
PLANS_A_DAY = 3


def trial_for_code(typed: str) -> Trial | None:
    code = re.sub(r"[^0-9A-Z]", "", typed.upper())
    token = db.session.scalar(select(Participant.token).where(Participant.code == code))
    return trial_for_token(token) if token else None


def send_link_again(email: str) -> None:
    """For each study, the newest plan that was made with this address."""
    with_address = select(Trial).join(Trial.participant).join(Address).order_by(Trial.id)
    trials = db.session.scalars(
        with_address.where(Address.folded == email.lower(), ~Participant.simulated)
    )
    plans = (t for t in trials if t.finished_at or (t.has_list and t.design.plan.interactive))
    for trial in {plan.participant.study_id: plan for plan in plans}.values():
        _send_again(trial)


def _send_again(trial: Trial) -> None:
    with changing(trial):
        plans = db.session.scalars(
            select(Mail).where(Mail.trial_id == trial.id, Mail.is_of(MailKind.PLAN))
        ).all()
        today = [mail for mail in plans if mail.sent_at and now() - mail.sent_at < timedelta(1)]
        waiting = any(mail.due_at for mail in plans)
        if trial.participant.has_address and not waiting and len(today) < PLANS_A_DAY:
            outbox.queue_plan(trial)
