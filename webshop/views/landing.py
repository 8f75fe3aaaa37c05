"""A study's front door: the offer, consent and an optional address."""

from flask import Blueprint, Response, abort, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from webshop.journey.enrol import enrol
from webshop.language import _
from webshop.models.database import db
from webshop.models.site import FRONT_STUDY, site_value
from webshop.models.studies import Logo, materials, study_named
from webshop.views.audience import address_household, address_visitor
from webshop.views.errors import message_page
from webshop.views.forms import Form
from webshop.views.whereabouts import browser_key, onward, own_trial

pages = Blueprint("landing", __name__)


@pages.get("/")
def front() -> ResponseReturnValue:
    query = {name: request.args[name] for name in ("lang", "shared") if name in request.args}
    return redirect(url_for(".study", name=site_value(FRONT_STUDY), **query))  # type: ignore[arg-type]


@pages.route("/s/<word:name>", methods=["GET", "POST"], strict_slashes=False)
def study(name: str) -> ResponseReturnValue:
    if "shared" in request.args:
        session["shared"] = True
    if trial := own_trial(name):
        address_household(trial)
        return onward(trial)
    study = study_named(name) or abort(404)
    address_visitor(study)
    if not study.opened_at:
        return message_page(_("This study is not open yet"), _("Please come back later."), 403)
    if study.closed_at:
        return message_page(_("This study has ended"), _("Thank you for your interest."), 410)

    key, form = browser_key(), Form()
    contact = form.contact(required=False)
    form.require("consent" in form.values, "consent", _("To take part, tick the box to agree"))
    if form.valid:
        return onward(enrol(study, key, device_class(request.user_agent.string), contact))
    measures = materials(study.current_scale_id()).catalogue.measures
    return form.page("household/landing.html", design=study.design, measures=measures)


@pages.post("/next-household/<word:name>")
def next_household(name: str) -> ResponseReturnValue:
    """The last household's plan stays at its link and code, but not in this browser."""
    session.clear()
    session["shared"] = True
    response = redirect(url_for(".study", name=name), 303)
    response.headers["Clear-Site-Data"] = '"storage"'
    return response


@pages.get("/logo/<word:name>")
def logo(name: str) -> ResponseReturnValue:
    image = db.session.get(Logo, (study_named(name) or abort(404)).id) or abort(404)
    headers = {
        "Cache-Control": "public, max-age=31536000",  # its link changes with its content
        # Opened on its own, an SVG file is a page that could hold a script.
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    }
    return Response(image.content, mimetype=image.media_type, headers=headers)


def device_class(user_agent: str) -> str | None:
    """All that is kept of the User-Agent."""
    if "iPad" in user_agent or "Tablet" in user_agent:
        return "tablet"
    if "Mobi" in user_agent:
        return "phone"
    if "Android" in user_agent:
        return "tablet"
    return "desktop" if user_agent.startswith("Mozilla/") else None
