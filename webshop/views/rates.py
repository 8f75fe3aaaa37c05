"""How often one network address may do what costs us most. It is counted in memory alone."""

from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from webshop.language import _
from webshop.views.audience import address_visitor
from webshop.views.errors import message_page

# For POSTs, in each worker. A lecture hall is 300 starts, and all come from one address.
LIMITS = {
    "landing.study": parse("3000 per 10 minutes"),
    "way_back.find": parse("600 per 10 minutes"),
    "desk.login": parse("20 per minute"),
}


def configure(app: Flask) -> None:
    limiter = FixedWindowRateLimiter(MemoryStorage())

    @app.before_request
    def refuse_a_flood() -> ResponseReturnValue | None:
        endpoint = request.endpoint or ""
        limit = LIMITS.get(endpoint) if request.method == "POST" else None
        if not limit or limiter.hit(limit, endpoint, _client()):
            return None
        return _refusal(limit.get_expiry())


def _refusal(seconds: int) -> Response:
    address_visitor()
    advice = _("Too much has come from your network at once. Please try again in ten minutes.")
    response = current_app.make_response(message_page(_("Please wait a little"), advice, 429))
    response.headers["Retry-After"] = str(seconds)
    return response


def _client() -> str:
    """A proxy of our own adds the client last; what comes before is the client's own claim."""
    with suppress(ValueError):
        address = ip_address(request.remote_addr or "")
        if address.is_private and (forwarded := request.headers.get("X-Forwarded-For")):
            address = ip_address(forwarded.rpartition(",")[2].strip())
        if isinstance(address, IPv6Address):  # one connection has a whole range of them
            return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
        return str(address)
    return ""
