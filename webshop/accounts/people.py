"""Adding, resetting and removing accounts. No one ever sets another's password."""

import re

from sqlalchemy import select
from werkzeug.security import generate_password_hash

from webshop.accounts import tickets
from webshop.accounts.login import folded, forget_attempts
from webshop.accounts.tickets import Kind
from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.desk import Account, log
from webshop.models.site import lock_site

SHORTEST_PASSWORD, LONGEST_PASSWORD = 12, 200


def all_accounts() -> list[Account]:
    return list(db.session.scalars(select(Account).order_by(Account.name)))


def first_link() -> str | None:
    """The secret of a link that makes the first account, for as long as no one can log in."""
    with transaction():
        if any(account.password_hash for account in all_accounts()):
            return None
        tickets.revoke_all(None)
        return tickets.issue(Kind.LINK, None)


def add_account(name: str) -> str:
    """Returns the secret of the link with which its owner sets a password."""
    with transaction():
        account = _new_account(name)
        log(f"added the account {account.name}")
        return tickets.issue(Kind.LINK, account.name)


def reset_account(name: str) -> str:
    """Its password and its logged-in browsers stop working at once."""
    with transaction():
        account = _find(name)
        account.password_hash = None
        tickets.revoke_all(account.name)
        log(f"reset the account {account.name}")
        return tickets.issue(Kind.LINK, account.name)


def remove_account(name: str) -> None:
    with transaction():
        account = _find(name)
        tickets.revoke_all(account.name)
        db.session.delete(account)
        log(f"removed the account {account.name}")


def use_link(secret: str, name: str, password: str) -> str:
    """Sets the password, and returns the secret of a log-in. `name` is for the first account."""
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UserError(f"Use a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    password_hash = generate_password_hash(password)
    with transaction():
        if not (ticket := tickets.valid(Kind.LINK, secret, lock=True)):
            raise UserError("That link has been used, or has expired.")
        account = _find(ticket.account_name) if ticket.account_name else _new_account(name)
        account.password_hash = password_hash
        for whose in (account.name, None):
            tickets.revoke_all(whose)
        forget_attempts(account.name)
        log("set a password", by=account.name)
        return tickets.issue(Kind.LOGIN, account.name)


def _new_account(typed: str) -> Account:
    if not re.fullmatch(r"[\w.@+-]{2,80}", name := folded(typed)):
        raise UserError(
            "A user name has 2 to 80 letters or digits, and no spaces. It can be an e-mail address."
        )
    lock_site()
    if db.session.get(Account, name):
        raise UserError(f"There is already an account named '{name}'.")
    db.session.add(account := Account(name=name))
    db.session.flush()
    return account


def _find(name: str) -> Account:
    if account := db.session.get(Account, folded(name)):
        return account
    known = ", ".join(account.name for account in all_accounts()) or "none"
    raise UserError(f"There is no account named '{name}'. This site has: {known}.")
