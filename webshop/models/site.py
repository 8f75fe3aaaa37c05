"""The few values that every process of a site must share."""

import hmac

from flask import current_app
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db

SECRET = "secret"
FRONT_STUDY = "front_study"
HOMES = "homes"  # the operator's own, as JSON
ORGANISER = "organiser"  # for new studies, as JSON
MEASURES = "measures"  # the site's own, as JSON
SERVED_URL = "served_url"  # where it was last served
MAIL_OUTAGE = "mail_outage"  # while the mail server is in trouble, as JSON
SERVED_SMTP = "served_smtp"  # "yes" if it then had a mail server
LEARNING = "learning"  # the last unattended recalibration, as JSON


class SiteValue(Base):
    __tablename__ = "site_value"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


_VALUE = select(SiteValue.value).where(SiteValue.name == bindparam("name"))


def site_value(name: str) -> str | None:
    value: str | None = db.session.connection().scalar(_VALUE, {"name": name})
    return value


def set_site_value(name: str, value: str) -> None:
    db.session.merge(SiteValue(name=name, value=value))
    db.session.flush()


def fingerprint(value: str, scope: str) -> str:
    """A hash keyed with the site's secret. Stored data and links depend on it staying the same."""
    key, message = str(current_app.secret_key).encode(), f"{scope} {value}".encode()
    return hmac.new(key, message, "sha256").hexdigest()[:16]


def lock_site() -> None:
    """Until the transaction ends, for a change that has no row of its own to lock yet."""
    db.session.get(SiteValue, SECRET, with_for_update=True)
