"""The wait between a first visit and a second."""

from webshop.designs.steps import ComeBack
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.mail import outbox
from webshop.models.database import now
from webshop.models.outbox import MailKind
from webshop.models.participants import Trial


def may_come_back(trial: Trial, step: ComeBack) -> bool:
    """A researcher who previews need not wait."""
    return bool(trial.participant.study.preview_of) or now() >= outbox.welcome_back_at(trial, step)


def come_back(trial: Trial, step: ComeBack) -> None:
    """The follow-up counts from this visit: whoever stays away had no plan to ask about."""
    with changing(trial):
        if trial.current_step == step and may_come_back(trial, step):
            outbox.cancel(trial, MailKind.INVITATION)
            # Even if its address was erased meanwhile: it can give that again with its plan.
            if trial.participant.follow_up_consented_at and not trial.participant.mail_stopped_at:
                outbox.queue_follow_up(trial, visit=now())
            complete_step(trial, step)
