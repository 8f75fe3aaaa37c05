"""The page that says what is kept, and for how long."""

from flask import Blueprint, abort, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from webshop.journey.retention import address_kept_for
from webshop.models import address_uses
from webshop.models.participants import Trial
from webshop.models.site import FRONT_STUDY, site_value
from webshop.models.studies import Study, study_named
from webshop.views.audience import address_visitor
from webshop.views.whereabouts import own_trial, visit_url

pages = Blueprint("privacy", __name__)


@pages.get("/privacy", defaults={"name": None})
@pages.get("/privacy/<word:name>")
def policy(name: str | None) -> ResponseReturnValue:
    study = study_named(name or site_value(FRONT_STUDY) or "")
    if not (study and _is_public(study)):
        abort(404)
    if own_trial(study.name) and "by_id" not in g:
        return redirect(url_for("visit.data", name=study.name))
    address_visitor(study)
    return privacy_page(study)


def privacy_page(study: Study, **own: object) -> ResponseReturnValue:
    return render_template(
        "household/privacy.html",
        design=study.design,
        address_days=address_kept_for(study.design).days,
        fingerprint_days=address_uses.KEPT.days,
        **own,
    )


def privacy_url() -> str:
    """For the foot of each page: to a household's own data, where we know whose page it is."""
    trial: Trial | None = g.get("trial")
    if trial and "by_id" not in g:
        return visit_url(trial, "data")
    return policy_url()


def policy_url() -> str:
    study: Study | None = g.get("study")
    return url_for("privacy.policy", name=study.name if study and _is_public(study) else None)


def _is_public(study: Study) -> bool:
    return bool(study.opened_at or study.preview_of)
