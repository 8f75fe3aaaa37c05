"""The site's own address, which owes nothing to a request's Host header."""

from urllib.parse import urlsplit

from flask import current_app, g

from webshop.models.site import SERVED_URL, fingerprint, site_value
from webshop.settings import Settings, is_loopback


def site_url(settings: Settings) -> str:
    """A command run without the server's settings must still know where the site is."""
    if "site_url" not in g:
        g.site_url = settings.base_url or site_value(SERVED_URL) or "http://localhost"
    return str(g.site_url)


def public_host(url: str) -> str | None:
    host = urlsplit(url).hostname or ""
    return None if is_loopback(host) else host


def owners_key(token: str, address: str) -> str:
    """Only in mail, so it shows that a link's holder also reads that mailbox."""
    return fingerprint(address, f"owner {token}")


def site_link(settings: Settings, endpoint: str, **values: str) -> str:
    return site_url(settings) + current_app.url_map.bind("").build(endpoint, values)
