"""What was really done."""

from sqlalchemy import select

from webshop.catalogue.measures import Measure
from webshop.journey.rounds import start_next_round
from webshop.journey.trials import changing
from webshop.mail import outbox
from webshop.models.database import db, now
from webshop.models.outbox import MailKind
from webshop.models.participants import Trial
from webshop.models.plans import marks, skipped_measures
from webshop.models.records import Barrier, FollowUp, Mark, Report, Status


def follow_up_for_token(token: str) -> FollowUp | None:
    return db.session.scalar(select(FollowUp).where(FollowUp.token == token))


def other_measures(trial: Trial) -> list[Measure]:
    """What could have been done since, besides the plan."""
    known = set(skipped_measures(trial))
    known |= {measure for measure, mark in marks(trial).items() if mark != Mark.NOT_FOR_ME}
    return [measure for measure in trial.catalogue.measures if measure.id not in known]


def answer_follow_up(
    follow_up: FollowUp, statuses: dict[str, Status], barriers: dict[str, Barrier], other_text: str
) -> None:
    """`statuses` has every chosen measure, and any other that was done since."""
    with changing(follow_up.trial):
        db.session.refresh(follow_up, ["answered_at"])
        if follow_up.answered_at:
            return
        follow_up.answered_at, follow_up.other_text = now(), other_text
        follow_up.trial.closed = True  # an unfinished plan must stay the one that was reported on
        db.session.add_all(
            Report(
                follow_up_id=follow_up.id,
                measure_id=measure,
                status=status,
                barrier=barriers.get(measure),
            )
            for measure, status in statuses.items()
        )
        outbox.cancel(follow_up.trial, MailKind.REMINDER)
        if follow_up.trial.design.follow_up.next_round:
            start_next_round(follow_up.trial, statuses)
