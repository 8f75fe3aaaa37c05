"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from sqlite3 import Connection as SQLiteConnection
from typing import ClassVar

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    DateTime,
    Dialect,
    MetaData,
    TypeDecorator,
    event,
    make_url,
)
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import DeclarativeBase

from webshop.errors import UserError
from webshop.settings import Settings

# Simulated households live through weeks in a few seconds.
simulated_time: ContextVar[datetime | None] = ContextVar("simulated_time", default=None)


def now() -> datetime:
    return simulated_time.get() or datetime.now(UTC)


class UTCDateTime(TypeDecorator[datetime]):
    """Stored without an offset, which SQLite would drop, and always read back as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class Base(DeclarativeBase):
    # Migrations can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        datetime: UTCDateTime,
        list[str]: JSON,
        dict[str, list[str]]: JSON,
        dict[str, int]: JSON,
    }


db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


def connect(app: Flask, settings: Settings) -> None:
    url = _url(settings)
    on_sqlite = url.get_backend_name() == "sqlite"
    app.config["SQLALCHEMY_DATABASE_URI"] = url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = {
        "hide_parameters": True,  # or an error would log addresses and tokens
        **({"connect_args": {"timeout": 30}} if on_sqlite else {"pool_pre_ping": True}),
    }
    try:
        db.init_app(app)
    except ModuleNotFoundError:
        raise UserError("PostgreSQL needs its driver: pip install '.[postgresql]'") from None
    if on_sqlite:
        with app.app_context():
            event.listen(db.engine, "connect", _configure_sqlite)
            event.listen(db.engine, "begin", _begin_sqlite)


@contextmanager
def transaction(**options: bool) -> Iterator[None]:
    """One atomic write. Whatever it decides on, it must read afresh inside the block."""
    db.session.commit()
    try:
        db.session.connection(execution_options={"writes": True, **options})
        yield
        db.session.commit()
    except BaseException:
        db.session.rollback()
        raise


def snapshot() -> None:
    """Make the reads that follow see the database as of one moment."""
    db.session.commit()
    if db.engine.name != "sqlite":  # where every transaction does
        db.session.connection(execution_options={"isolation_level": "REPEATABLE READ"})


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        path = settings.instance / "wattnext.sqlite"
        if not path.exists():
            path.touch(mode=0o600)  # it will hold addresses
        return URL.create("sqlite", database=str(path))
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    raise UserError(
        "WATTNEXT_DATABASE_URL must look like postgresql://user@host/name or sqlite:////path/file."
    )


def _configure_sqlite(connection: SQLiteConnection, _record: object) -> None:
    connection.isolation_level = None  # the driver would not begin a transaction for a SELECT
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("alters_tables"):
        # SQLite alters a table by dropping and rebuilding it, and takes this only before BEGIN.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    # A reader that turns writer fails at once when it is overtaken; IMMEDIATE waits its turn.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
