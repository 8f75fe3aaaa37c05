"""The researchers' side: their accounts, what they did, and their long work."""

from datetime import datetime

from flask import g
from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db, now

COMMAND_LINE = "command line"


class Account(Base):
    __tablename__ = "account"

    name: Mapped[str] = mapped_column(primary_key=True)
    password_hash: Mapped[str | None]  # None until its link has been used
    created_at: Mapped[datetime] = mapped_column(default=now)


class Ticket(Base):
    """A one-time link, or a logged-in browser. Only a hash of its secret is kept."""

    __tablename__ = "ticket"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    account_name: Mapped[str | None] = mapped_column(ForeignKey("account.name"))  # None: the first
    expires_at: Mapped[datetime]


class LoginAttempt(Base):
    __tablename__ = "login_attempt"

    id: Mapped[int] = mapped_column(primary_key=True)
    name_hash: Mapped[str]  # people type passwords into the name field
    at: Mapped[datetime]


class LogEntry(Base):
    __tablename__ = "log_entry"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    study_name: Mapped[str | None]
    action: Mapped[str]


class Job(Base):
    __tablename__ = "job"

    id: Mapped[int] = mapped_column(primary_key=True)
    task_json: Mapped[str]
    actor: Mapped[str]
    started_at: Mapped[datetime] = mapped_column(default=now)
    alive_at: Mapped[datetime] = mapped_column(default=now)
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int] = mapped_column(default=0)
    outcome: Mapped[str | None]
    failed: Mapped[bool] = mapped_column(default=False)


def actor() -> str:
    return str(g.get("actor", COMMAND_LINE))


def log(action: str, study_name: str | None = None, *, by: str | None = None) -> None:
    """Call inside the transaction that does it."""
    db.session.add(LogEntry(actor=by or actor(), study_name=study_name, action=action))


def forget_reasons(study_name: str, participant_id: int | None = None) -> None:
    """A researcher's reason for excluding someone is about that someone, and goes with them."""
    about = LogEntry.action.like("__cluded participant %:%")
    for entry in db.session.scalars(select(LogEntry).filter_by(study_name=study_name).where(about)):
        action = entry.action.partition(":")[0]
        if participant_id is None or str(participant_id) in action.split():
            entry.action = action
