"""Error pages that tell a household what to do next."""

from flask import Flask, current_app, g, make_response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import (
    BadHost,
    HTTPException,
    NotFound,
    RequestEntityTooLarge,
    SecurityError,
)

from webshop.errors import UserError
from webshop.language import _
from webshop.models.trouble import storage_trouble
from webshop.views.audience import address_visitor


def configure(app: Flask) -> None:
    app.register_error_handler(Exception, _explain)


def message_page(
    title: str, advice: str, status: int, link: tuple[str, str] | None = None
) -> ResponseReturnValue:
    return render_template("household/message.html", title=title, advice=advice, link=link), status


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, BadHost | SecurityError):  # a page cannot be drawn: its links need a host
        return error
    if "languages" not in g:
        address_visitor()
    failed, retry = _("That did not work"), _("Go back, reload the page and try again.")
    start = (url_for("landing.front"), _("Go to the start"))
    if isinstance(error, CSRFError):
        advice = _("This site needs one cookie to remember where you are. Allow cookies.")
        return message_page(_("We could not recognise your browser"), f"{advice} {retry}", 400)
    if isinstance(error, UserError):
        return message_page(failed, f"{error} {retry}", 400)
    if isinstance(error, NotFound):
        advice = _("If you followed a link in a mail, check that you have the whole link.")
        advice += " " + _("If you withdrew, your data is erased and your links no longer work.")
        return message_page(_("We cannot find that page"), advice, 404, start)
    if isinstance(error, RequestEntityTooLarge):
        advice = _("Go back, shorten what you typed and try again.")
        return message_page(_("That was too much to send"), advice, 413)
    if isinstance(error, HTTPException):
        return message_page(failed, retry, error.code or 400)
    for shown in ("study", "organiser"):  # drawing them can need the database
        g.pop(shown, None)
    if cause := storage_trouble(error):
        return _unavailable(cause)
    # Flask would log the path, and a private link's path is its secret.
    current_app.logger.error("%s %s failed", request.method, request.endpoint, exc_info=error)
    advice = _("What you sent before this page is safe. Please try again in a minute.")
    return message_page(_("Something went wrong on our side"), advice, 500)


def _unavailable(cause: str) -> ResponseReturnValue:
    current_app.logger.error("%s %s failed: %s", request.method, request.endpoint, cause)
    if request.method == "POST":
        title = _("Your answer was not saved")
        advice = _(
            "We cannot store anything right now. What you sent before this page is safe. "
            "Keep this page open, and reload it in a few minutes to try again."
        )
    else:
        title = _("Something went wrong on our side")
        advice = _("What you sent before this page is safe. Please try again in a minute.")
    response = make_response(message_page(title, advice, 503))
    response.headers["Retry-After"] = "60"
    return response
