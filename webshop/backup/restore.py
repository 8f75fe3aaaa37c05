"""Putting a backup in place of a site: all of it or nothing, and never over data unasked."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError

from webshop.backup import file
from webshop.backup.automatic import keep_before_restore, keep_damaged
from webshop.backup.load import load
from webshop.backup.make import DamagedError
from webshop.backup.untouched import is_untouched
from webshop.errors import UserError
from webshop.models import in_use
from webshop.models.database import (
    create_privately,
    database_url,
    own_connection,
    sqlite_file,
    sqlite_url,
)
from webshop.models.migrations import refuse_newer, stored_revision
from webshop.models.trouble import DAMAGED, storage_trouble
from webshop.settings import Settings

ASK = "Nothing was restored. Add --replace to replace it; a copy is then kept in {}."


def restore_site(
    settings: Settings, path: Path, replace: bool
) -> tuple[file.Contents, Path | None]:
    """Returns what was restored, and the copy of what it replaced."""
    with file.explained(f"Cannot read {path}"):
        contents = file.verify(path)
    refuse_newer(contents.revision, str(path))
    url = database_url(settings)
    with file.explained("Nothing was restored"), file.reading(path) as backup:
        settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        with in_use.folder_alone(settings.instance):
            create_privately(url)
            live = sqlite_file(url)
            try:
                kept = _make_way(settings, url, replace)
            except (DamagedError, DBAPIError, sqlite3.Error) as error:
                if not (live and _is_damage(error)):
                    raise
                _require(replace, "This site's database is damaged.", settings)
                return contents, _over_damaged(settings, live, backup, contents.revision)
            _load_into(url, backup, contents.revision)
    return contents, kept


def _make_way(settings: Settings, url: URL, replace: bool) -> Path | None:
    if live := sqlite_file(url):
        in_use.require_sqlite_alone(live)
    with own_connection(url) as present:
        if not live:
            in_use.require_postgresql_alone(present)
        if not stored_revision(present):
            return None
        _require(replace or is_untouched(present), "This site holds data.", settings)
    return keep_before_restore(settings)


def _load_into(url: URL, backup: sqlite3.Connection, revision: str) -> None:
    with own_connection(url, writes=True, alters_tables=True) as target:
        if not sqlite_file(url):
            in_use.require_postgresql_alone(target)
        load(backup, revision, target)


def _over_damaged(
    settings: Settings, live: Path, backup: sqlite3.Connection, revision: str
) -> Path:
    """No transaction can be trusted in it, so a new file takes its place."""
    live = live.resolve()
    with file.draft_beside(live) as draft:
        _load_into(sqlite_url(draft), backup, revision)
        kept = keep_damaged(settings, live)
        for journal in file.with_journals(live)[1:]:
            journal.unlink(missing_ok=True)
        file.put_in_place(draft, live)
    return kept


def _is_damage(error: Exception) -> bool:
    """A missing table is; a full disk is not."""
    return storage_trouble(error) in (DAMAGED, None)


def _require(allowed: bool, reason: str, settings: Settings) -> None:
    if not allowed:
        raise UserError(f"{reason} {ASK.format(settings.instance / 'backups')}")
