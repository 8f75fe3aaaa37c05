"""Bringing a database up to this release."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from webshop.errors import UserError
from webshop.models.database import db, transaction

START_LOCK = 0x77617474  # any number that no other program on the server uses
FOLDER = Path(__file__).parent
# From the files' names, so that an ordinary start need not load Alembic.
REVISIONS = sorted(path.name[:4] for path in FOLDER.glob("versions/[0-9]*.py"))
LATEST = REVISIONS[-1]


def stored_revision(connection: Connection) -> str | None:
    """None for a database that holds no site."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    if not inspect(connection).has_table("site_value"):
        raise UserError("This database belongs to another program. Give Wattnext one of its own.")
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def refuse_newer(revision: str | None, what: str = "This database") -> None:
    if revision and revision not in REVISIONS:
        raise UserError(f"{what} is from a newer release of Wattnext; upgrade to open it.")


@contextmanager
def migrated(before_change: Callable[[str], object] | None = None) -> Iterator[None]:
    """A transaction on an up-to-date database. Other starting processes wait until it ends.

    `before_change` is given the revision of a site that is about to be migrated.
    """
    try:
        with transaction(alters_tables=True):
            connection = db.session.connection()
            if connection.dialect.name == "postgresql":
                connection.execute(text("SET LOCAL lock_timeout = 0"))
                connection.execute(select(func.pg_advisory_xact_lock(START_LOCK)))
            refuse_newer(revision := stored_revision(connection))
            if revision != LATEST:
                if revision and before_change:
                    before_change(revision)
                upgrade(connection)
            yield
    finally:
        db.engine.dispose()  # that connection checks no foreign keys


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
