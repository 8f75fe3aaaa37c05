"""What holds for every request: limits, cookies, headers, compression and the path prefix."""

from collections.abc import Iterable
from datetime import timedelta
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, current_app, request, session
from flask_compress import Compress
from flask_wtf import CSRFProtect
from werkzeug.routing import BaseConverter

from webshop.settings import Settings
from webshop.views.strict_request import StrictRequest

MAX_REQUEST_BYTES = 500_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        "object-src 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # private links are secrets
    "X-Content-Type-Options": "nosniff",
}


class Word(BaseConverter):
    """A name or a token. Anything else is a 404 before it reaches the database."""

    regex = r"[A-Za-z0-9_-]{1,64}"


def configure(app: Flask, settings: Settings) -> CSRFProtect:
    base = urlsplit(settings.base_url)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        SESSION_COOKIE_NAME="wattnext",
        SESSION_COOKIE_PATH=base.path or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=base.scheme == "https",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=180),
        WTF_CSRF_TIME_LIMIT=None,  # people leave a tab open overnight
        WTF_CSRF_SSL_STRICT=False,  # it wants the Referer that we withhold
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=365),  # their links change with their content
        COMPRESS_ALGORITHM_STREAMING=["zstd", "br", "gzip"],
    )
    app.request_class = StrictRequest
    app.url_map.converters["word"] = Word
    app.url_map.merge_slashes = False  # its redirect would be built from the Host header
    app.after_request(_add_headers)
    app.after_request(_read_the_rest)
    Compress(app)
    if base.path:
        app.wsgi_app = _under_prefix(app.wsgi_app, base.path)  # type: ignore[method-assign,assignment]
    return CSRFProtect(app)


def _add_headers(response: Response) -> Response:
    own = set(response.headers.keys())
    response.headers.extend([header for header in HEADERS.items() if header[0] not in own])
    if current_app.config["SESSION_COOKIE_SECURE"]:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    if "Cache-Control" not in own:
        # Back must ask the server, which knows where the household really is. Back to a form's
        # errors cannot, and would end at the browser's own error page, as suits a shared device.
        kept = request.method == "POST" and not session.get("shared")
        response.headers.add("Cache-Control", "private, no-cache" if kept else "no-store")
    return response


def _read_the_rest(response: Response) -> Response:
    """Refusing a body unread resets the connection, and a proxy then shows its own 502."""
    if 0 < (request.content_length or 0) <= 10_000_000:  # the most that the desk takes
        while request.input_stream.read(65_536):
            pass
    return response


def _under_prefix(wsgi_app: WSGIApplication, prefix: str) -> WSGIApplication:
    """Works whether or not the proxy strips the prefix."""

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["SCRIPT_NAME"] = prefix
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix) or "/"
        return wsgi_app(environ, start_response)

    return mounted
