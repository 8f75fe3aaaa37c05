"""The copies that a site keeps by itself, before an upgrade or a restore changes it."""

import shutil
from datetime import timedelta
from itertools import count
from pathlib import Path

from webshop.backup.file import draft_beside, explained, put_in_place, with_journals
from webshop.backup.make import write_backup
from webshop.models.database import database_url, now
from webshop.settings import Settings

BACKUPS_KEPT = timedelta(days=30)


def keep_before_upgrade(settings: Settings, revision: str) -> None:
    # One name a day, so that a service that fails and restarts does not fill the disk.
    with explained("The database was not upgraded, as it could not be backed up first"):
        path = _folder(settings) / f"before-upgrade-{now():%Y%m%d}-from-{revision}.backup"
        write_backup(database_url(settings), path)


def keep_before_restore(settings: Settings) -> Path:
    write_backup(database_url(settings), path := _new_name(settings, "backup"))
    return path


def keep_damaged(settings: Settings, live: Path) -> Path:
    """Byte for byte, for whoever wants to salvage from it."""
    path = _new_name(settings, "damaged")
    for part, kept in zip(with_journals(live), with_journals(path), strict=True):
        if part.exists():
            with draft_beside(kept) as draft:
                shutil.copyfile(part, draft)
                put_in_place(draft, kept)
    return path


def delete_old_backups(settings: Settings) -> None:
    """They hold addresses that the site may have erased since. An operator's own files stay."""
    for pattern in ("before-upgrade-*", "before-restore-*", ".wattnext-*.partial*"):
        for path in (settings.instance / "backups").glob(pattern):
            try:
                if now().timestamp() - path.stat().st_mtime > BACKUPS_KEPT.total_seconds():
                    path.unlink()
            except FileNotFoundError:  # another worker was first
                continue


def _folder(settings: Settings) -> Path:
    (folder := settings.instance / "backups").mkdir(mode=0o700, exist_ok=True)
    return folder


def _new_name(settings: Settings, ending: str) -> Path:
    names = (_folder(settings) / f"before-restore-{now():%Y%m%d}-{n}.{ending}" for n in count(1))
    return next(name for name in names if not name.exists())
