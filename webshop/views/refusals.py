"""Telling a visitor why they cannot start."""

from flask import request, url_for
from flask.typing import ResponseReturnValue

from webshop.journey.entry import Refusal
from webshop.language import _
from webshop.models.studies import Study
from webshop.views.errors import message_page
from webshop.views.forms import Form


def refusal_page(study: Study, refusal: Refusal) -> ResponseReturnValue:
    later, thanks = _("Please come back later."), _("Thank you for your interest.")
    match refusal:
        case Refusal.NOT_OPEN:
            return message_page(_("This study is not open yet"), later, 403)
        case Refusal.NO_ORGANISER:
            return message_page(
                _("This study is not open yet"), _("It has yet to name its organiser."), 403
            )
        case Refusal.SIMULATED:
            return message_page(
                _("This study is a simulation"), _("It admits no real households."), 403
            )
        case Refusal.PAUSED:
            return message_page(_("This study is paused"), later, 403)
        case Refusal.CLOSED:
            return message_page(_("This study has ended"), thanks, 410)
        case Refusal.FULL:
            return message_page(_("This study has enough participants"), thanks, 410)
        case Refusal.NEEDS_LINK:
            advice = _("Open the whole link that you were given.")
            return message_page(_("This study needs your link"), advice, 403)
        case Refusal.NO_HOUSEHOLD:
            advice = _("The link is not whole, its sender has withdrawn, or the household is full.")
            return message_page(_("This invitation no longer works"), advice, 403)
        case Refusal.OTHER_HOUSEHOLD:
            advice = _(
                "To join the one who invited you, first withdraw under “Privacy and your data” "
                "below, and then open the invitation again."
            )
            link = (url_for("landing.study", name=study.name), _("Carry on by myself"))
            return message_page(_("You have already started on your own"), advice, 409, link)
        case Refusal.NEEDS_MAIL:
            advice = _("Use the link in our mail, or the browser in which you made your plan.")
            return message_page(_("This study needs your link"), advice, 403)
    form, field = Form(), study.design.recruiting.id_parameter
    form.values = request.args  # type: ignore[assignment]
    if refusal == Refusal.UNKNOWN_ID:
        form.problems[field] = _("We do not know that code. Check it, and try again")
    kept = {name: request.args[name] for name in ("k",) if name in request.args}
    return form.page("household/enter_id.html", field=field, kept=kept)
