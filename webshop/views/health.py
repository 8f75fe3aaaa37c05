"""For a monitor: 200 while all is well, and 503 with what is not."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import SQLAlchemyError

from webshop.views.current import settings
from webshop.watch import health

pages = Blueprint("health", __name__)

NO_BASE_URL = (
    "The site is behind a proxy but has no WATTNEXT_BASE_URL, so its links lead to the server's "
    "own address and its cookies are not marked secure."
)


def site_troubles() -> dict[str, str]:
    unnamed = "X-Forwarded-For" in request.headers and not settings().base_url
    return health.troubles(settings()) | ({"address": NO_BASE_URL} if unnamed else {})


@pages.get("/health")
def check() -> ResponseReturnValue:
    try:
        troubles, retrying = site_troubles(), health.retrying()
    except SQLAlchemyError:
        troubles, retrying = {"database": "The database does not answer."}, None
    status = "trouble" if troubles else "ok"
    report = {"status": status, "troubles": troubles, "mail_retrying": retrying}
    return report, 503 if troubles else 200
