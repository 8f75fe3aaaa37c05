"""What the operator sets, through the environment."""

import os
import re
from dataclasses import asdict, dataclass, field
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import unquote, urlsplit

from platformdirs import user_data_path

from webshop.errors import UserError

PACKAGE = Path(__file__).parent
# A wheel has templates/ and static/ inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE / "templates").is_dir()
ROOT = PACKAGE if INSTALLED else PACKAGE.parent
MAIL_PER_MINUTE = 30  # what Exchange Online takes from one account


@dataclass(frozen=True)
class Settings:
    instance: Path
    database_url: str = field(default="", repr=False)
    base_url: str = ""
    smtp_url: str = field(default="", repr=False)
    mail_from: str = ""
    mail_per_minute: str = ""

    def __post_init__(self) -> None:
        _check_url("WATTNEXT_BASE_URL", self.base_url, "https://example.org", "http", "https")
        _check_url("WATTNEXT_SMTP_URL", self.smtp_url, "smtp://example.org:587", "smtp", "smtps")
        if not unquote(self.smtp_url).isascii():
            raise UserError("The user name and password in WATTNEXT_SMTP_URL must be plain ASCII.")
        if not re.fullmatch(r"([1-9][0-9]{0,5})?", self.mail_per_minute):
            raise UserError("WATTNEXT_MAIL_PER_MINUTE must be a whole number, such as 30.")
        sender = parseaddr(self.mail_from)[1]
        if self.mail_from and not (
            "@" in sender and sender.isascii() and self.mail_from.isprintable()
        ):
            raise UserError("WATTNEXT_MAIL_FROM must look like 'Our study <study@example.org>'.")

    @classmethod
    def from_environment(cls) -> "Settings":
        # Never inside the virtual environment, where a reinstall would delete it.
        default = user_data_path("wattnext", appauthor=False) if INSTALLED else ROOT / "instance"
        return cls(
            instance=Path(os.getenv("WATTNEXT_INSTANCE") or default).expanduser().resolve(),
            database_url=os.getenv("WATTNEXT_DATABASE_URL", ""),
            base_url=os.getenv("WATTNEXT_BASE_URL", "").rstrip("/"),
            smtp_url=os.getenv("WATTNEXT_SMTP_URL", ""),
            mail_from=os.getenv("WATTNEXT_MAIL_FROM", ""),
            mail_per_minute=os.getenv("WATTNEXT_MAIL_PER_MINUTE", "").strip(),
        )

    @property
    def seconds_between_mails(self) -> float:
        """A mail server on this machine has its own queue, and sets its own pace."""
        if self.mail_per_minute:
            return 60 / int(self.mail_per_minute)
        remote = self.smtp_url and not is_loopback(urlsplit(self.smtp_url).hostname or "")
        return 60 / MAIL_PER_MINUTE if remote else 0

    def as_environment(self) -> dict[str, str]:
        return {f"WATTNEXT_{name.upper()}": str(value) for name, value in asdict(self).items()}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _check_url(name: str, value: str, example: str, *schemes: str) -> None:
    try:
        url = urlsplit(value)
        valid = url.scheme in schemes and url.hostname and url.port != 0
        valid = valid and not (url.query or url.fragment)
    except ValueError:
        valid = False
    if value and not valid:
        # The value itself may hold a password.
        raise UserError(f"{name} must look like {example}, with {' or '.join(schemes)} in front.")
