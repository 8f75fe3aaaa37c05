"""Trouble with the mail server itself, which all senders share."""

from datetime import datetime, timedelta

import msgspec
from sqlalchemy import delete

from webshop.models.database import db, now, transaction
from webshop.models.site import MAIL_OUTAGE, SiteValue, set_site_value, site_value

# Hammering a mail server with a wrong password gets an account locked.
FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(minutes=10)
_END = delete(SiteValue).where(SiteValue.name == MAIL_OUTAGE)


class Outage(msgspec.Struct):
    reason: str
    since: datetime
    failures: int
    next_try: datetime

    @property
    def is_pausing(self) -> bool:
        """A next try that is further off than any pause shows that the clock was put back."""
        return now() < self.next_try <= now() + LONGEST_PAUSE


def current_outage() -> Outage | None:
    stored = site_value(MAIL_OUTAGE)
    return msgspec.json.decode(stored, type=Outage) if stored else None


def note_outage(reason: str) -> None:
    with transaction():
        outage = current_outage() or Outage(reason, now(), 0, now())
        pause = min(FIRST_PAUSE * 2 ** min(outage.failures, 10), LONGEST_PAUSE)
        _store(Outage(reason, outage.since, outage.failures + 1, now() + pause))


def end_pause() -> None:
    """After a restart, the settings may have been put right."""
    with transaction():
        if outage := current_outage():
            _store(Outage(outage.reason, outage.since, 0, now()))


def end_outage() -> None:
    """Call inside a transaction."""
    db.session.connection().execute(_END)


def _store(outage: Outage) -> None:
    set_site_value(MAIL_OUTAGE, msgspec.json.encode(outage).decode())
