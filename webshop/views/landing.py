"""A study's front door: the offer, consent and an optional address."""

from flask import Blueprint, Response, abort, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from webshop.journey.arrivals import note_arrival
from webshop.journey.enrol import enrol
from webshop.journey.entry import Entry, Refusal, move_to_browser, read_entry, why_shut
from webshop.journey.together import lives_with
from webshop.journey.trials import trial_for_id
from webshop.language import _
from webshop.models.database import db
from webshop.models.participants import Trial
from webshop.models.site import FRONT_STUDY, site_value
from webshop.models.studies import Logo, Study, materials, study_named
from webshop.views.audience import address_household, address_visitor
from webshop.views.current import settings
from webshop.views.desk.guard import COOKIE as DESK_COOKIE
from webshop.views.forms import Form, ticked
from webshop.views.refusals import refusal_page
from webshop.views.whereabouts import (
    become,
    browser_key,
    enter_by_id,
    key_for_another,
    onward,
    own_trial,
)

pages = Blueprint("landing", __name__)


@pages.get("/")
def front() -> ResponseReturnValue:
    """With its query, which may hold a language or a panel's id."""
    query = request.query_string.decode("latin-1")
    return redirect(url_for(".study", name=site_value(FRONT_STUDY)) + (query and f"?{query}"))


@pages.route("/s/<word:name>", methods=["GET", "POST"], strict_slashes=False)
def study(name: str) -> ResponseReturnValue:
    if "shared" in request.args:
        session["shared"] = True
    trial = own_trial(name)
    study = trial.participant.study if trial else study_named(name) or abort(404)
    entry = read_entry(study, request.args)
    if trial and _is_same_person(trial, entry):
        address_household(trial)
        if isinstance(entry, Entry) and entry.host and not lives_with(trial, entry.host):
            return refusal_page(study, Refusal.OTHER_HOUSEHOLD)
        return onward(trial)
    address_visitor(study)
    comes_as = entry.external_id if isinstance(entry, Entry) else None
    key = key_for_another(comes_as) if trial and comes_as else browser_key()
    known = trial_for_id(study, comes_as) if comes_as and not study.simulated else None
    if known and isinstance(entry, Entry):
        return _resume(known, key, entry)
    refusal, invited = why_shut(study, settings()), isinstance(entry, Entry) and entry.host
    if refusal and not (invited and refusal == Refusal.FULL):  # its household has a place
        return refusal_page(study, refusal)
    return refusal_page(study, entry) if isinstance(entry, Refusal) else _begin(study, key, entry)


def _is_same_person(trial: Trial, entry: Entry | Refusal) -> bool:
    """In a lab, the next person must not land on the last one's plan by a slip."""
    if isinstance(entry, Entry) or not trial.design.has_ids:
        return isinstance(entry, Refusal) or entry.external_id == trial.participant.external_id
    types_a_code = trial.design.recruiting.via == "open"
    said_nothing = entry != Refusal.UNKNOWN_ID and "p" not in request.args
    return said_nothing and not types_a_code and bool(trial.current_step)


def _begin(study: Study, key: str, entry: Entry) -> ResponseReturnValue:
    form, design = Form(), study.design
    contact = form.contact(design, required=False)
    form.require(ticked("consent"), "consent", _("To take part, tick the box to agree"))
    if form.valid:
        device = device_class(request.user_agent.string)
        trial = enrol(study, key, device, contact, entry, simulated=bool(study.preview_of))
        become(key)
        return onward(trial)
    if request.method == "GET" and session.get("arrived_at") != study.name:
        session["arrived_at"] = study.name
        note_arrival(study)
    catalogue = materials(study.current_scale_id()).catalogue
    return form.page(
        "household/landing.html", design=design, catalogue=catalogue, invited=entry.host
    )


def _resume(trial: Trial, key: str, entry: Entry) -> ResponseReturnValue:
    """By a button, so that a link scanner takes no one's journey away."""
    form = Form()
    if not form.posted:
        return form.page("household/resume.html")
    become(key)
    if trial.participant.browser_key != key and not move_to_browser(trial, key, entry):
        enter_by_id(trial.participant.study.name, entry.external_id)
    return onward(trial)


@pages.post("/next-household/<word:name>")
def next_household(name: str) -> ResponseReturnValue:
    """The last household's plan stays at its link and code, but not in this browser."""
    session.clear()
    session["shared"] = True
    response = redirect(url_for(".study", name=name), 303)
    response.delete_cookie(DESK_COOKIE, path=f"{request.script_root}/desk")  # a coach's log-in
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
