"""Secrets that open the desk: one-time links, and the cookies of those who are logged in."""

from datetime import timedelta
from enum import StrEnum
from hashlib import sha256

from sqlalchemy import delete

from webshop.models.database import db, now, transaction
from webshop.models.desk import Ticket
from webshop.models.participants import new_token


class Kind(StrEnum):
    LINK = "link"
    LOGIN = "login"


LIFETIME = {Kind.LINK: timedelta(days=3), Kind.LOGIN: timedelta(hours=12)}


def issue(kind: Kind, account_name: str | None) -> str:
    """Call inside a transaction."""
    db.session.execute(delete(Ticket).where(Ticket.expires_at < now()))
    secret, expires = new_token(), now() + LIFETIME[kind]
    db.session.add(
        Ticket(secret_hash=hashed(secret), kind=kind, account_name=account_name, expires_at=expires)
    )
    return secret


def valid(kind: Kind, secret: str, *, lock: bool = False) -> Ticket | None:
    ticket = db.session.get(
        Ticket, hashed(secret), populate_existing=True, with_for_update=lock or None
    )
    return ticket if ticket and ticket.kind == kind and ticket.expires_at > now() else None


def revoke_all(account_name: str | None) -> None:
    """Call inside a transaction."""
    db.session.execute(delete(Ticket).where(Ticket.account_name == account_name))


def log_out(secret: str) -> None:
    with transaction():
        db.session.execute(delete(Ticket).where(Ticket.secret_hash == hashed(secret)))


def hashed(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()
