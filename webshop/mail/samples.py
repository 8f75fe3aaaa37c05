"""A design's mail as one household would get it, without sending any."""

from typing import NamedTuple

from webshop.mail.compose import compose
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Trial
from webshop.models.records import FollowUp
from webshop.settings import Settings


class Sample(NamedTuple):
    when: str
    subject: str
    text: str
    html: str


def sample_mails(trial: Trial, follow_up: FollowUp, settings: Settings) -> dict[str, Sample]:
    design, timing = trial.design, trial.design.follow_up
    if not design.asks_address:
        return {}
    moments = {}
    if step := design.come_back:
        moments[MailKind.INVITATION] = f"{step.days} days after the first visit, with an address"
    moments[MailKind.PLAN] = "At the end of the visit, to those who gave an address"
    if timing.by_mail:
        moments[MailKind.FOLLOW_UP] = f"{timing.days} days later, to those who agreed to it"
        if timing.reminder_days:
            moments[MailKind.REMINDER] = f"{timing.reminder_days} days after that, if unanswered"
    samples = {}
    for kind, when in moments.items():
        asks = kind in (MailKind.FOLLOW_UP, MailKind.REMINDER)
        mail = Mail(trial=trial, kind=kind, follow_up=follow_up if asks else None)
        message = compose(mail, "name@example.org", settings)
        text, html = (part.get_content() for part in message.iter_parts())
        samples[str(kind)] = Sample(when, message["Subject"], text, html)
    return samples
