"""What an operator must mend. It holds nothing private, since /health shows it to anyone."""

import shutil
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select

from webshop.mail.outage import current_outage
from webshop.mail.transports import NO_WAY_OUT, has_way_out
from webshop.models.database import db, now
from webshop.models.outbox import Mail, MailKind
from webshop.settings import Settings

LEAST_FREE_BYTES = 100_000_000
TOO_LATE = timedelta(hours=1)


def troubles(settings: Settings) -> dict[str, str]:
    found = {"mail": _mail_trouble(settings), "disk": _disk_trouble(settings)}
    return {part: trouble for part, trouble in found.items() if trouble}


def retrying() -> int:
    return db.session.scalars(select(func.count()).where(*_due(), Mail.error.is_not(None))).one()


def _mail_trouble(settings: Settings) -> str | None:
    if not has_way_out(settings):
        return NO_WAY_OUT
    stays = "It stays queued, and is tried again."
    if outage := current_outage():
        return f"Mail is held up since {outage.since:%Y-%m-%d %H:%M} UTC: {outage.reason}. {stays}"
    if reason := db.session.scalar(select(Mail.error).where(*_due(), Mail.held_up).limit(1)):
        return f"Mail is held up: {reason}. {stays}"
    untried = select(Mail.id).where(*_due(TOO_LATE), Mail.attempts == 0).limit(1)
    if db.session.scalar(untried):
        return "Mail is over an hour late. The site was down, or more is due than the rate allows."
    return None


def _due(since: timedelta = timedelta(0)) -> tuple[ColumnElement[bool], ...]:
    return Mail.kind.in_(MailKind), Mail.due_at <= now() - since  # the index starts with the kind


def _disk_trouble(settings: Settings) -> str | None:
    if shutil.disk_usage(settings.instance).free >= LEAST_FREE_BYTES:
        return None
    return f"The disk has under {LEAST_FREE_BYTES // 10**6} MB free. When full, no answer is saved."
