"""The ways out for a written mail: an SMTP server, or a folder."""

import smtplib
import ssl
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from webshop.mail.failures import Refused, Stage, servers_words
from webshop.mail.links import public_host, site_url
from webshop.models import copies
from webshop.models.site import SERVED_SMTP, site_value
from webshop.settings import Settings, is_loopback

TIMEOUT_SECONDS = 30
# A server may think for minutes after the final dot; giving up early would send the mail twice.
DELIVERY_TIMEOUT_SECONDS = 600
CLOSING = 421
Deliver = Callable[[EmailMessage], object]

NO_WAY_OUT = (
    "MAIL IS NOT BEING SENT: WATTNEXT_SMTP_URL is not set, and this site is public or is served "
    "with a mail server. "
    "Plans and follow-ups stay queued, and will go once that is set."
)


def has_way_out(settings: Settings) -> bool:
    """On a public site, real people wait for their mail: a file on our disk is no delivery.

    Nor is it for a command that was not given the mail server that the site has.
    """
    if settings.smtp_url:
        return True
    return not (public_host(site_url(settings)) or site_value(SERVED_SMTP))


def mail_folder(settings: Settings) -> Path:
    return settings.instance / copies.MAIL


def open_transport(settings: Settings) -> AbstractContextManager[Deliver]:
    return _smtp(settings.smtp_url) if settings.smtp_url else _folder(mail_folder(settings))


@contextmanager
def _smtp(smtp_url: str) -> Iterator[Deliver]:
    url = urlsplit(smtp_url)
    host = url.hostname or ""
    verified = ssl.create_default_context  # smtplib's own context checks no certificate
    server = (
        smtplib.SMTP_SSL(host, url.port or 465, timeout=TIMEOUT_SECONDS, context=verified())
        if url.scheme == "smtps"
        else smtplib.SMTP(host, url.port or 587, timeout=TIMEOUT_SECONDS)
    )
    with closing(server):
        if url.scheme == "smtp" and not is_loopback(host):
            server.starttls(context=verified())
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
        server.ehlo_or_helo_if_needed()
        yield partial(_hand_over, server)
        with suppress(OSError):  # the mail is delivered, however the goodbye goes
            server.quit()


def _hand_over(server: smtplib.SMTP, message: EmailMessage) -> None:
    """Step by step, so that only the last is waited for at length."""

    def step(stage: Stage, seconds: int, command: Callable[[], tuple[int, bytes]]) -> None:
        if server.sock:
            server.sock.settimeout(seconds)
        try:
            code, words = command()
        except smtplib.SMTPDataError as error:
            code, words = error.smtp_code, servers_words(error).encode()
        if server.sock:
            server.sock.settimeout(TIMEOUT_SECONDS)
        if code == CLOSING or code < 0:
            raise smtplib.SMTPResponseException(code, words)
        if code >= 300:
            with suppress(OSError):
                server.rset()
            raise Refused(stage, code, words)

    sender, recipient = (message[name].addresses[0].addr_spec for name in ("From", "To"))
    step("sender", TIMEOUT_SECONDS, partial(server.mail, sender))
    step("recipient", TIMEOUT_SECONDS, partial(server.rcpt, recipient))
    step("message", DELIVERY_TIMEOUT_SECONDS, partial(server.data, bytes(message)))


@contextmanager
def _folder(folder: Path) -> Iterator[Deliver]:
    folder.mkdir(mode=0o700, exist_ok=True)

    def write(message: EmailMessage) -> None:
        key = message["Message-ID"].strip("<").partition("@")[0]
        path = folder / f"{message['Date'].datetime:%Y%m%d-%H%M%S}{copies.mail_file_ending(key)}"
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(bytes(message))
        unfinished.replace(path)

    yield write
