"""The desk's blueprint. Every page on it needs a log-in, unless it is named here."""

from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from webshop.accounts import tickets

desk = Blueprint("desk", __name__, url_prefix="/desk")

COOKIE = "wattnext_desk"
OPEN_TO_ALL = ("desk.login", "desk.use_link")
MAX_REQUEST_BYTES = 10_000_000


@desk.url_value_preprocessor
def allow_uploads(_endpoint: str | None, _values: dict[str, Any] | None) -> None:
    """Runs before the CSRF check reads the form."""
    ticket = tickets.valid(tickets.Kind.LOGIN, request.cookies.get(COOKIE, ""))
    if ticket:
        g.actor = ticket.account_name
        request.max_content_length = request.max_form_memory_size = MAX_REQUEST_BYTES


@desk.before_request
def require_login() -> ResponseReturnValue | None:
    if "actor" not in g and request.endpoint not in OPEN_TO_ALL:
        return redirect(url_for("desk.login"), 303)
    if any("\0" in value for values in request.values.listvalues() for value in values):
        abort(400)
    return None


def logged_in(secret: str, target: str) -> ResponseReturnValue:
    """Its own cookie, which no household page ever receives."""
    response = redirect(target, 303)
    response.set_cookie(
        COOKIE,
        secret,
        path=f"{request.script_root}/desk",
        secure=current_app.config["SESSION_COOKIE_SECURE"],
        httponly=True,
        samesite="Lax",
    )
    return response
