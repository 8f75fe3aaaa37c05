"""Logging in, at a pace that makes guessing useless."""

from datetime import timedelta
from functools import cache

from sqlalchemy import delete, select
from werkzeug.security import check_password_hash, generate_password_hash

from webshop.accounts import tickets
from webshop.errors import UserError
from webshop.models.database import db, now, transaction
from webshop.models.desk import Account, LoginAttempt, log

WINDOW = timedelta(minutes=15)
ATTEMPTS_A_NAME = 5
ATTEMPTS_A_MINUTE = 60  # for all names together: each costs the server a tenth of a second


class Throttled(UserError):
    pass


def log_in(typed: str, password: str) -> str:
    """Returns the secret for the cookie. An unknown name is treated as a wrong password is."""
    name = folded(typed)
    _count_attempt(name)
    account = db.session.get(Account, name)
    known = account.password_hash if account else None
    db.session.commit()  # hold nothing while hashing
    if not (check_password_hash(known or _no_ones_hash(), password) and known):
        raise UserError("That user name or password is wrong.")
    with transaction():
        current = db.session.scalar(select(Account.password_hash).where(Account.name == name))
        if current != known:  # it was reset a moment ago
            raise UserError("That user name or password is wrong.")
        forget_attempts(name)
        log("logged in", by=name)
        return tickets.issue(tickets.Kind.LOGIN, name)


def folded(name: str) -> str:
    return name.strip().casefold()


def forget_attempts(name: str) -> None:
    db.session.execute(delete(LoginAttempt).where(LoginAttempt.name_hash == tickets.hashed(name)))


def _count_attempt(name: str) -> None:
    """Stored before it is judged, so that guesses sent all at once see each other."""
    attempt = LoginAttempt(name_hash=tickets.hashed(name), at=now())
    with transaction():
        db.session.execute(delete(LoginAttempt).where(LoginAttempt.at < now() - WINDOW))
        db.session.add(attempt)
    with transaction():
        recent = db.session.scalars(select(LoginAttempt)).all()
        own = sum(each.name_hash == attempt.name_hash for each in recent)
        everyone = sum(now() - each.at < timedelta(minutes=1) for each in recent)
        if refused := own > ATTEMPTS_A_NAME or everyone > ATTEMPTS_A_MINUTE:
            db.session.delete(attempt)
    if refused:
        raise Throttled("Too many attempts. Wait 15 minutes, or ask for a reset link.")


@cache
def _no_ones_hash() -> str:
    return generate_password_hash("")
