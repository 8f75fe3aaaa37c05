"""The backup file: a SQLite database, marked and checksummed in its header.

The header's fields are those of https://sqlite.org/fileformat.html.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkstemp
from time import time
from zlib import crc32

from sqlalchemy.exc import DBAPIError

from webshop.errors import UserError
from webshop.models.site import SECRET
from webshop.models.trouble import first_line, storage_trouble

MARK = b"Watt"
JOURNAL, CHECKSUM, APPLICATION = slice(18, 20), slice(60, 64), slice(68, 72)
HEADER_BYTES = 100
ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Contents:
    revision: str
    studies: int
    participants: int
    secret: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.participants:,} participant(s) in {self.studies:,} studies"


def reading(path: Path) -> closing[sqlite3.Connection]:
    """It neither creates nor changes the file."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=30))


def contents_of(database: sqlite3.Connection) -> Contents:
    query = """SELECT (SELECT version_num FROM alembic_version), (SELECT count(*) FROM study),
        (SELECT count(*) FROM participant), (SELECT value FROM site_value WHERE name = ?)"""
    return Contents(*database.execute(query, [SECRET]).fetchone())


def is_backup(path: Path) -> bool:
    """One that was put to use as a site's database has changed to WAL, and no longer is."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    return header[APPLICATION] == MARK and header[JOURNAL] == b"\1\1"


def seal(path: Path) -> None:
    """SQLite's own check misses a changed byte inside a value."""
    with path.open("r+b") as file:
        file.seek(APPLICATION.start)
        file.write(MARK)
        file.flush()
        file.seek(CHECKSUM.start)
        file.write(_checksums(path)[1])


def verify(path: Path) -> Contents:
    path.stat()  # to say so when it is missing
    if not is_backup(path):
        raise UserError(f"{path} is not a file made by `wattnext backup`.")
    stored, computed = _checksums(path)
    if stored != computed:
        raise UserError(f"{path} is damaged: it was cut short or changed after it was made.")
    with reading(path) as database:
        return contents_of(database)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is removed unless it is put in place."""
    for abandoned in path.parent.glob(".wattnext-*.partial*"):  # by a process that was killed
        with suppress(OSError):
            if time() - abandoned.stat().st_mtime > ABANDONED_SECONDS:
                abandoned.unlink()
    descriptor, name = mkstemp(prefix=".wattnext-", suffix=".partial", dir=path.parent)
    os.close(descriptor)
    try:
        yield Path(name)
    finally:
        for part in with_journals(Path(name)):
            part.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """So that it is there, whole, after a power cut."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    if sys.platform != "win32":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def with_journals(path: Path) -> list[Path]:
    return [path.with_name(path.name + end) for end in ("", "-wal", "-shm", "-journal")]


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Whatever a disk or a database refuses becomes one line."""
    try:
        yield
    except Exception as error:
        cause = storage_trouble(error)
        if isinstance(error, OSError):
            cause = cause or error.strerror
        elif isinstance(error, DBAPIError | sqlite3.Error) or hasattr(error, "sqlstate"):
            cause = cause or first_line(error)
        if not cause:
            raise
        raise UserError(f"{failure}: {cause}.") from None


def _checksums(path: Path) -> tuple[bytes, bytes]:
    """The one that the file states, and the one that it has."""
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
        checksum = crc32(header[: CHECKSUM.start] + header[CHECKSUM.stop :])
        while block := file.read(2**20):
            checksum = crc32(block, checksum)
    return header[CHECKSUM], checksum.to_bytes(4)
