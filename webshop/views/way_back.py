"""The page for a household that has a printed code, or has lost its link."""

from flask import Blueprint, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from webshop.journey.way_back import PLANS_A_DAY, send_link_again, trial_for_code
from webshop.language import _
from webshop.models.participants import Participant
from webshop.views.audience import address_visitor
from webshop.views.forms import Form
from webshop.views.whereabouts import enter_as_guest

pages = Blueprint("way_back", __name__)


@pages.route("/back", methods=["GET", "POST"])
def find() -> ResponseReturnValue:
    address_visitor()
    form = Form()
    if "code" in form.values:
        if trial := trial_for_code(form.values["code"]):
            return redirect(_plan_url(trial.participant), 303)
        form.problems["code"] = _("We do not know that code. It has 12 letters and digits")
    elif contact := form.contact(required=True):
        send_link_again(contact.email)
        return redirect(url_for(".find", sent=1), 303)  # the same, whether we know it or not
    return form.page("household/way_back.html", sent="sent" in request.args, limit=PLANS_A_DAY)


def _plan_url(participant: Participant) -> str:
    if "shared" not in session:
        return url_for("private.plan", token=participant.token)
    enter_as_guest(participant)
    return url_for("visit.plan", name=participant.study.name)
