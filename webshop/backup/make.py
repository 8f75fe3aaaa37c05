"""Making a backup. It only reads the site, as of one moment, and holds up no writer."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from webshop.backup import file
from webshop.backup.from_postgresql import copy_tables
from webshop.errors import UserError
from webshop.models.database import database_url, own_connection, sqlite_file
from webshop.models.migrations import stored_revision
from webshop.models.trouble import DAMAGED
from webshop.settings import Settings


class DamagedError(UserError):
    """The site's own database fails its check."""


def back_up(settings: Settings, path: Path) -> file.Contents:
    with file.explained(f"Cannot back up to {path}"):
        return write_backup(database_url(settings), path)


def write_backup(url: URL, path: Path) -> file.Contents:
    path, live = path.resolve(), sqlite_file(url)
    if live and path in file.with_journals(live.resolve()):
        raise UserError(f"{path} is the site's own database. Choose another name.")
    if path.exists() and not file.is_backup(path):
        raise UserError(f"{path} exists and is not a Wattnext backup. Choose another name.")
    with file.draft_beside(path) as draft:
        with closing(sqlite3.connect(draft)) as copy:
            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")  # a draft
            if not (_from_sqlite(live, copy) if live else _from_postgresql(url, copy)):
                raise UserError(
                    f"There is no site to back up in {live or url.set(query={})}. Give this "
                    "command the same WATTNEXT_INSTANCE and WATTNEXT_DATABASE_URL as `serve`."
                )
            if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise DamagedError(f"Cannot back up to {path}: {DAMAGED}.")
            contents = file.contents_of(copy)
        file.seal(draft)
        _spare_another_site(path, contents)
        file.put_in_place(draft, path)
    return contents


def _from_sqlite(live: Path, copy: sqlite3.Connection) -> bool:
    if not live.exists():
        return False
    with file.reading(live) as source:
        if not source.execute("SELECT 1 FROM sqlite_master WHERE name = 'site_value'").fetchall():
            return False
        source.backup(copy)  # in one step, which no writer can make start over
    copy.execute("PRAGMA journal_mode=DELETE")  # it took on WAL, and must be one file
    return True


def _from_postgresql(url: URL, copy: sqlite3.Connection) -> bool:
    with own_connection(url, isolation_level="REPEATABLE READ", postgresql_readonly=True) as source:
        if not stored_revision(source):
            return False
        copy_tables(source, copy)
    return True


def _spare_another_site(path: Path, contents: file.Contents) -> None:
    """After a loss, the nightly job must not put a new, empty site over the last good copy."""
    try:
        with file.reading(path) as earlier:
            secret = file.contents_of(earlier).secret
    except sqlite3.DatabaseError:  # there is none, or it is of no use
        return
    if secret != contents.secret:
        raise UserError(f"{path} is the backup of another site. Choose another name.")
