"""What was really done."""

from dataclasses import dataclass, field

from sqlalchemy import delete, select

from webshop.catalogue.measures import Measure
from webshop.journey.rounds import start_next_round
from webshop.journey.trials import changing, trials_of_round
from webshop.mail import outbox
from webshop.models.database import db, now
from webshop.models.outbox import MailKind
from webshop.models.participants import Trial
from webshop.models.plans import plan_marks, skipped_measures
from webshop.models.records import Barrier, FollowUp, Mark, Report, Status


@dataclass(frozen=True)
class Reported:
    """`statuses` has every chosen measure, and any other that was done since.

    If it is `blind`, the household saw all measures and not its plan, and has only those it did.
    """

    statuses: dict[str, Status]
    barriers: dict[str, Barrier] = field(default_factory=dict)
    other_text: str = ""
    blind: bool = False


def follow_up_of(trial: Trial) -> FollowUp | None:
    own = select(FollowUp).where(
        FollowUp.trial_id.in_([each.id for each in trials_of_round(trial)])
    )
    return db.session.scalar(own.execution_options(populate_existing=True))


def follow_up_without_mail(trial: Trial) -> FollowUp:
    """For a preview, where it can be answered at once."""
    with changing(trial):
        db.session.add(follow_up := follow_up_of(trial) or FollowUp(trial=trial))
    return follow_up


def follow_up_for_token(token: str) -> FollowUp | None:
    return db.session.scalar(select(FollowUp).where(FollowUp.token == token))


def other_measures(trial: Trial) -> list[Measure]:
    """What could have been done since, besides the plan."""
    known = set(skipped_measures(trial))
    known |= {measure for measure, mark in plan_marks(trial).items() if mark != Mark.NOT_FOR_ME}
    return [measure for measure in trial.catalogue.measures if measure.id not in known]


def is_answered(follow_up: FollowUp | None, *, blind: bool) -> bool:
    """The first answer stands, except that a blind one, perhaps a stranger's, gives way."""
    return bool(follow_up and follow_up.answered_at and (blind or not follow_up.blind))


def answer_follow_up(trial: Trial, account: Reported) -> None:
    with changing(trial):
        follow_up = follow_up_of(trial) or FollowUp(trial=trial)  # one by id had no mail
        if is_answered(follow_up, blind=account.blind):
            return
        db.session.execute(delete(Report).where(Report.follow_up_id == follow_up.id))
        follow_up.answered_at, follow_up.other_text = now(), account.other_text
        follow_up.blind = account.blind
        db.session.add(follow_up)
        db.session.flush()
        for each in trials_of_round(trial):
            each.closed = True  # an unfinished plan must stay the one that was reported on
        statuses = _matched(trial, account.statuses) if account.blind else account.statuses
        db.session.add_all(
            Report(
                follow_up_id=follow_up.id,
                measure_id=measure,
                status=status,
                barrier=account.barriers.get(measure),
            )
            for measure, status in statuses.items()
        )
        outbox.cancel(trial, MailKind.FOLLOW_UP, MailKind.REMINDER)
        if trial.design.follow_up.next_round:
            start_next_round(trial, statuses)


def _matched(trial: Trial, done: dict[str, Status]) -> dict[str, Status]:
    """With the plan, and without what the household had said that it did already."""
    chosen = [measure for measure, mark in plan_marks(trial).items() if mark == Mark.CHOSEN]
    others = {m.id: Status.DONE for m in other_measures(trial) if m.id in done}
    return {measure: done.get(measure, Status.NOT_TICKED) for measure in chosen} | others
