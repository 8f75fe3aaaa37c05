"""Filling a database from a backup, inside the caller's transaction."""

import sqlite3
from typing import Any

from sqlalchemy import Connection, MetaData, Table, inspect
from sqlalchemy.schema import AddConstraint, DropConstraint

from webshop.backup.numbers import carry_over_numbers
from webshop.models.database import Base
from webshop.models.migrations import REVISIONS, stored_revision, upgrade


def load(backup: sqlite3.Connection, revision: str, target: Connection) -> None:
    """Builds the tables as the backup's release had them, fills them, and migrates."""
    _drop_site(target)
    others = set(inspect(target).get_table_names())
    upgrade(target, revision)
    tables = MetaData()
    tables.reflect(target, only=lambda name, _: name not in others)
    on_postgresql = target.dialect.name == "postgresql"
    # Checked once for each table afterwards, which is far quicker than for each row.
    keys = [key for table in tables.tables.values() for key in table.foreign_key_constraints]
    for key in keys if on_postgresql else ():
        target.execute(DropConstraint(key))
    for table in tables.tables.values():
        _copy_rows(backup, table, target)
    for key in keys if on_postgresql else ():
        target.execute(AddConstraint(key))
    carry_over_numbers(backup, target)
    upgrade(target)
    carry_over_numbers(backup, target)  # SQLite forgets them when a migration rebuilds a table


def _drop_site(target: Connection) -> None:
    """Leaves others' tables alone, unless a newer release makes it impossible to tell."""
    if revision := stored_revision(target):
        ours = {*Base.metadata.tables, "alembic_version"}
        tables = MetaData()
        tables.reflect(target, only=lambda name, _: name in ours or revision not in REVISIONS)
        tables.drop_all(target)


def _copy_rows(backup: sqlite3.Connection, table: Table, target: Connection) -> None:
    quote = target.dialect.identifier_preparer.quote_identifier
    name, columns = quote(table.name), [quote(column.name) for column in table.columns]
    # Without its table, SQLite would read a missing column's name as a text.
    rows = backup.execute(f"SELECT {', '.join(f'{name}.{each}' for each in columns)} FROM {name}")
    into = f"{name} ({', '.join(columns)})"
    target.execute(table.delete())  # what a migration put there
    driver: Any = target.connection.driver_connection
    if target.dialect.name == "sqlite":
        driver.executemany(f"INSERT INTO {into} VALUES ({', '.join('?' * len(columns))})", rows)
        return
    with driver.cursor() as cursor:
        with cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        cursor.execute(f"ANALYZE {name}")
