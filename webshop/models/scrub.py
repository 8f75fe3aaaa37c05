"""Removing what was erased from SQLite's write-ahead log, where it would stay readable."""

from contextlib import closing

from webshop.models.database import db

PATIENCE_MS = 200  # writers wait for as long as this does


def scrub() -> None:
    """While an export is reading it does nothing, so the scheduler does it again."""
    db.session.commit()
    if db.engine.name != "sqlite":
        return
    with closing(db.engine.raw_connection()) as connection:
        cursor = connection.cursor()
        [(usual,)] = cursor.execute("PRAGMA busy_timeout").fetchall()
        cursor.execute(f"PRAGMA busy_timeout={PATIENCE_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
