"""Writing out a queued mail."""

from email.headerregistry import Address, HeaderRegistry
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from functools import cache, lru_cache

from flask import render_template

from webshop.catalogue.savings import plan_saving
from webshop.language import gettext, later, speaking
from webshop.mail.links import owners_key, public_host, site_link, site_url
from webshop.models.database import now
from webshop.models.outbox import Mail, MailKind
from webshop.models.plans import chosen_measures, plan_marks
from webshop.settings import Settings

SUBJECTS = {
    MailKind.PLAN: later("Your energy-saving plan"),
    MailKind.INVITATION: later("Your energy advice is ready"),
    MailKind.FOLLOW_UP: later("How did saving energy go?"),
    MailKind.REMINDER: later("A reminder: how did saving energy go?"),
}


class _Headers(HeaderRegistry):
    """Most headers are the same in every mail, so they are parsed once."""

    __getitem__ = cache(HeaderRegistry.__getitem__)
    __call__ = lru_cache(maxsize=32)(HeaderRegistry.__call__)


# Folded at 78 characters, a long List-Unsubscribe header would be garbled.
POLICY = SMTP.clone(max_line_length=998, cte_type="7bit", header_factory=_Headers())
BODY = POLICY.clone(max_line_length=76)  # the most for an encoded line (RFC 2045)


def compose(mail: Mail, recipient: str, settings: Settings) -> EmailMessage:
    with speaking(mail.trial.participant.language):
        return _compose(mail, recipient, settings)


def headed(settings: Settings, name: str, recipient: str, subject: str, key: str) -> EmailMessage:
    message, host = EmailMessage(POLICY), public_host(site_url(settings)) or "localhost"
    message["From"] = settings.mail_from or str(Address(name, "wattnext", host))
    message["To"] = recipient
    message["Subject"] = subject
    message["Date"] = format_datetime(now())
    message["Message-ID"] = f"<{key}@{host}>"
    message["Auto-Submitted"] = "auto-generated"
    return message


def _compose(mail: Mail, recipient: str, settings: Settings) -> EmailMessage:
    trial, kind = mail.trial, MailKind(mail.kind)
    token = trial.participant.token
    if mail.follow_up:
        link = site_link(settings, "follow_up.survey", token=mail.follow_up.token)
    elif kind == MailKind.INVITATION and (step := trial.design.come_back):
        link = site_link(settings, "private.step", token=token, step_name=step.name)
    else:
        link = site_link(settings, "private.plan", token=token)
    stop_link = site_link(settings, "private.stop", token=token)
    chosen = chosen_measures(trial, plan_marks(trial))
    subject, organiser = gettext(SUBJECTS[kind]), trial.participant.study.organiser
    context = {
        "subject": subject,
        "organiser": organiser,
        "home": trial.home,
        "advised": trial.has_list,
        "chosen": chosen,
        "total": plan_saving(chosen, trial.home),
        "links": organiser.help_for(trial.home) + organiser.subsidies_for(chosen, trial.home),
        "link": link,
        "stop_link": stop_link,
        "data_link": site_link(
            settings, "private.data", token=token, k=owners_key(token, recipient)
        ),
    }

    message = headed(settings, organiser.name or "Wattnext", recipient, subject, mail.message_key)
    message["List-Unsubscribe"] = f"<{stop_link}>"
    message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    template = "mail/follow_up" if mail.follow_up else f"mail/{kind}"
    message.policy = BODY
    message.set_content(render_template(f"{template}.txt", **context))
    message.add_alternative(render_template(f"{template}.html", **context), subtype="html")
    message.policy = POLICY
    return message
