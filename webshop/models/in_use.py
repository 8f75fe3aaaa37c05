"""Keeping a restore and a running site apart: the site remembers its secret and its scales.

Each open app holds a shared lock on the instance folder, which works even when the database is
gone. Each connection holds one in the database, which reaches other folders and machines.
"""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, func, select

from webshop.errors import UserError

IN_USE_LOCK = 0x77617475  # any number that no other program on the server uses
IN_USE = (
    "The site is in use, so nothing was restored. "
    "Stop `wattnext serve` and any other command, on every machine, and try again."
)


def share_folder(instance: Path) -> Callable[[], None]:
    """Waits for a restore to end. Returns the way to let go."""
    return _lock_folder(instance, alone=False)


@contextmanager
def folder_alone(instance: Path) -> Iterator[None]:
    release = _lock_folder(instance, alone=True)
    try:
        yield
    finally:
        release()


def require_sqlite_alone(path: Path) -> None:
    """In WAL mode, even an idle connection keeps others from locking the file exclusively."""
    with closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:  # a damaged file is for the caller to find
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise UserError(IN_USE) from None


def require_postgresql_alone(connection: Connection) -> None:
    """Until its transaction ends, new connections wait."""
    if not connection.scalar(select(func.pg_try_advisory_xact_lock(IN_USE_LOCK))):
        raise UserError(IN_USE)


def _lock_folder(folder: Path, alone: bool) -> Callable[[], None]:
    if sys.platform == "win32":
        return lambda: None
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)  # no file to create, so a full disk does not matter
    with suppress(OSError):  # some network file systems have no locks
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        except BlockingIOError:
            os.close(descriptor)
            raise UserError(IN_USE) from None
    return partial(os.close, descriptor)
