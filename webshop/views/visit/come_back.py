"""The page between a first visit and a second."""

from flask import g
from flask.typing import ResponseReturnValue

from webshop.designs.steps import ComeBack
from webshop.journey.come_back import come_back, may_come_back
from webshop.journey.contact import can_give_address, give_address
from webshop.mail.links import site_link
from webshop.mail.outbox import welcome_back_at
from webshop.models.participants import Trial
from webshop.views.current import settings
from webshop.views.forms import Form
from webshop.views.whereabouts import onward


def come_back_page(trial: Trial, step: ComeBack) -> ResponseReturnValue:
    """It goes on by a button, so that a mail's link scanner is no second visit."""
    form, is_owner = Form(), "by_id" not in g
    asks_address = is_owner and can_give_address(trial)
    if form.posted and "email" not in form.values:
        come_back(trial, step)
        return onward(trial)
    if asks_address and (given := form.contact(trial.design, required=True)):
        give_address(trial, given)
        return onward(trial)
    token = trial.participant.token
    return form.page(
        "household/come_back.html",
        trial=trial,
        step=step,
        is_time=may_come_back(trial, step),
        when=welcome_back_at(trial, step),
        asks_address=asks_address,
        link=is_owner and site_link(settings(), "private.step", token=token, step_name=step.name),
    )
