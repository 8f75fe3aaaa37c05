"""The production server: worker processes that each serve pages and run the scheduler."""

import gc
import logging
import multiprocessing
import os
import socket
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from threading import Thread
from time import sleep
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels
from werkzeug.wsgi import ClosingIterator

from webshop.accounts.people import first_link
from webshop.app import create_app
from webshop.errors import UserError
from webshop.jobs.scheduler import start_scheduler
from webshop.mail.links import site_link
from webshop.mail.outage import end_pause
from webshop.models.database import db, transaction
from webshop.models.site import SERVED_SMTP, SERVED_URL, set_site_value
from webshop.models.studies import all_studies
from webshop.settings import Settings, is_loopback
from webshop.studies.versions import latest_scale

THREADS_A_WORKER = 4
LARGEST_PAGE = 1_000_000  # bytes


class Ready(NamedTuple):
    url: str
    first_link: str | None  # to the desk, while it has no account
    unnamed: list[str]  # open studies without an organiser


def serve(
    settings: Settings, host: str, port: int, workers: int, on_ready: Callable[[Ready], None]
) -> None:
    """Runs until interrupted. Calls `on_ready` once the site answers."""
    if not is_loopback(host) and not settings.base_url:
        raise UserError(
            f"To listen on {host}, set WATTNEXT_BASE_URL to the address that households will "
            "use. The links in their mail start with it."
        )
    address = _free_address(host, port)
    url = settings.base_url or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    with create_app(settings).app_context():
        with transaction():
            set_site_value(SERVED_URL, url)
            set_site_value(SERVED_SMTP, "yes" if settings.smtp_url else "")
            latest_scale()  # a new release's catalogue, for the studies that follow the latest
        end_pause()
        secret = None if _prints_to_the_journal() else first_link()
        link = secret and site_link(settings, "desk.use_link", secret=secret)
        unnamed = [
            s.name for s in all_studies() if s.state == "open" and not s.organiser.is_complete
        ]
        db.session.close()
        db.engine.dispose()  # connections must not cross into the workers

    server = Granian(
        "wattnext",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS_A_WORKER,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    Thread(
        target=_when_listening,
        args=(address, port, partial(on_ready, Ready(url, link, unnamed))),
        daemon=True,
    ).start()
    server.serve(target_loader=partial(_start_worker, settings), wrap_loader=False)


def _prints_to_the_journal() -> bool:
    """Under systemd what we print is a log, which is no place for a secret link."""
    output = os.fstat(1)
    return os.getenv("JOURNAL_STREAM") == f"{output.st_dev}:{output.st_ino}"


def _start_worker(settings: Settings) -> WSGIApplication:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    app = create_app(settings)
    gc.freeze()  # what was imported stays, so no request should wait while it is searched
    gc.set_threshold(20_000)  # or every request would set off a collection
    start_scheduler(app, settings)
    Thread(target=_exit_with_parent, daemon=True).start()
    return partial(_in_one_piece, app)


def _in_one_piece(
    app: Flask, environ: WSGIEnvironment, start_response: StartResponse
) -> Iterable[bytes]:
    """Granian sends a list at once, and streams anything else, which costs a twentieth more."""
    small = False

    def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        nonlocal small
        small = any(name == "Content-Length" and int(n) <= LARGEST_PAGE for name, n in headers)
        return start_response(status, headers, error)

    body = app(environ, start)
    if not small:
        return body
    with closing(ClosingIterator(body)):
        return list(body)


def _exit_with_parent() -> None:
    """After a kill -9 of the main process, a worker left behind would hold the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _free_address(host: str, port: int) -> str:
    """Granian would share a port that another site is using, and split the visitors with it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        code = error.errno or 0  # the resolver's are negative
        reason = "there is no such host" if code < 0 else os.strerror(code)
        raise UserError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host."
        ) from None


def _when_listening(address: str, port: int, announce: Callable[[], None]) -> None:
    own_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        sleep(0.05)
        try:
            socket.create_connection((own_address, port), timeout=1).close()
        except OSError:
            continue
        return announce()
