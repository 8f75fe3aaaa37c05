"""Telling a full disk or an absent database, which an operator can put right, from a bug."""

import errno
import sqlite3

from sqlalchemy import exc

FULL = "the disk is full"
DAMAGED = "the database is damaged"
LOCKED = "the database stayed locked for too long"

_SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: "the disk is full or failing",  # as for a -shm file that cannot grow
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_CANTOPEN: "the database's file cannot be opened",
    sqlite3.SQLITE_READONLY: "the database is read-only",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
_POSTGRESQL = {
    "53100": "the database server's disk is full",
    "55P03": LOCKED,
    "25006": "the database is read-only",
    "XX001": DAMAGED,
    "XX002": DAMAGED,
}


def storage_trouble(error: BaseException) -> str | None:
    """The cause in a few words, without any of the data; None if storage is not to blame."""
    if isinstance(error, exc.DBAPIError) and error.orig:
        error = error.orig
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if isinstance(error, exc.TimeoutError):
        return "every connection to the database is in use"
    if isinstance(error, sqlite3.Error):
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if not hasattr(error, "sqlstate"):
        return None
    from psycopg import OperationalError  # only installed with PostgreSQL

    if known := _POSTGRESQL.get(error.sqlstate):
        return known
    if isinstance(error, OperationalError):
        return f"the database is not available ({first_line(error)})"
    return None


def first_line(error: BaseException) -> str:
    """The lines that follow can quote a row."""
    return str(getattr(error, "orig", error)).partition("\n")[0]
