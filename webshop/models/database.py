"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from time import monotonic, sleep
from typing import Any, ClassVar
from weakref import finalize

import msgspec
from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    DateTime,
    Dialect,
    Engine,
    Insert,
    MetaData,
    NullPool,
    TypeDecorator,
    create_engine,
    event,
    insert,
    make_url,
)
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import DeclarativeBase

from webshop.errors import UserError
from webshop.models.in_use import IN_USE_LOCK, share_folder
from webshop.models.trouble import LOCKED, storage_trouble
from webshop.settings import Settings

LOCK_SECONDS = 30
CONNECT_SECONDS = 10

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
    url = database_url(settings)
    app.extensions["release_folder"] = finalize(app, share_folder(settings.instance))
    create_privately(url)
    app.config["SQLALCHEMY_DATABASE_URI"] = url
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = _options(url)
    db.init_app(app)
    with app.app_context():
        _configure(db.engine)


def disconnect(app: Flask) -> None:
    with app.app_context():
        db.engine.dispose()
    app.extensions["release_folder"]()


@contextmanager
def own_connection(url: URL, **options: object) -> Iterator[Connection]:
    """One transaction, apart from any app."""
    engine = create_engine(url, poolclass=NullPool, execution_options=options, **_options(url))
    _configure(engine)
    with engine.begin() as connection:
        yield connection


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


def insert_rows(table: type[Base], *rows: dict[str, Any]) -> None:
    """Past the session, whose bookkeeping costs several times the insert. Flush what they name."""
    if rows:
        db.session.connection().execute(_insert_into(table), rows)


def insert_row(table: type[Base], **values: Any) -> int:
    """Returns its id."""
    inserted = db.session.connection().execute(_insert_into(table), values)
    return int(inserted.inserted_primary_key[0])  # type: ignore[index]


@cache
def _insert_into(table: type[Base]) -> Insert:
    return insert(Base.metadata.tables[table.__tablename__])


def snapshot() -> None:
    """Make the reads that follow see the database as of one moment."""
    db.session.commit()
    if db.engine.name != "sqlite":  # where every transaction does
        db.session.connection(execution_options={"isolation_level": "REPEATABLE READ"})


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return sqlite_url(settings.instance / "wattnext.sqlite")
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            if not find_spec("psycopg"):
                raise UserError("PostgreSQL needs its driver: pip install '.[postgresql]'")
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url.set(database=str(settings.instance / str(url.database)))  # if relative
    except (ArgumentError, ValueError):
        pass
    raise UserError(
        "WATTNEXT_DATABASE_URL must look like postgresql://user@host/name or sqlite:////path/file."
    )


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def sqlite_file(url: URL) -> Path | None:
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def create_privately(url: URL) -> None:
    if (path := sqlite_file(url)) and not path.exists():
        path.touch(mode=0o600)  # it will hold addresses


def _options(url: URL) -> dict[str, Any]:
    options = {
        "hide_parameters": True,  # or an error would log addresses and tokens
        "json_deserializer": msgspec.json.decode,
    }
    if sqlite_file(url):
        return options | {"connect_args": {"timeout": LOCK_SECONDS}}
    patience = url.query.get("connect_timeout", CONNECT_SECONDS)
    return options | {"pool_pre_ping": True, "connect_args": {"connect_timeout": patience}}


def _configure(engine: Engine) -> None:
    if engine.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        event.listen(engine, "connect", _configure_postgresql)


def _configure_postgresql(connection: Any, _record: object) -> None:
    connection.execute(f"SELECT pg_advisory_lock_shared({IN_USE_LOCK})")
    connection.execute(f"SET lock_timeout = {LOCK_SECONDS * 1000}")
    connection.commit()


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver would not begin a transaction for a SELECT
    _use_wal(connection)
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _use_wal(connection: sqlite3.Connection) -> None:
    """When two processes switch a new file at once, SQLite fails one without waiting."""
    deadline = monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if storage_trouble(error) != LOCKED or monotonic() > deadline:
                raise
            sleep(0.02)


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("alters_tables"):
        # SQLite alters a table by dropping and rebuilding it, and takes this only before BEGIN.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("PRAGMA busy_timeout=3600000")  # for another's long migration
    if options.get("writes"):
        # A reader that turns writer fails at once when it is overtaken; IMMEDIATE waits its turn.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:  # which takes no lock yet and cannot fail, so it goes straight to the driver
        connection.connection.execute("BEGIN")
