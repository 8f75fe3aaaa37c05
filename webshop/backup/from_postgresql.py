"""Copying PostgreSQL's tables into a backup, with values as the site stores them in SQLite.

Indexes and constraints stay behind: a restore builds them from the migrations.
"""

import sqlite3
from typing import Any

import sqlalchemy as sa

from webshop.backup.numbers import sequence_of

BATCH = 2_000


def copy_tables(source: sa.Connection, copy: sqlite3.Connection) -> None:
    tables = sa.MetaData()
    tables.reflect(source, resolve_fks=False)
    quote = source.dialect.identifier_preparer.quote_identifier
    for table in tables.tables.values():
        sequence = sequence_of(source, table)
        kinds, values = zip(*map(_stored, table.columns), strict=True)
        columns = [
            f"{quote(column.name)} {kind}"
            + (" PRIMARY KEY AUTOINCREMENT" if sequence and column.primary_key else "")
            for column, kind in zip(table.columns, kinds, strict=True)
        ]
        copy.execute(f"CREATE TABLE {quote(table.name)} ({', '.join(columns)})")
        insert = f"INSERT INTO {quote(table.name)} VALUES ({', '.join('?' * len(columns))})"
        rows = source.execute(sa.select(*values).execution_options(yield_per=BATCH))
        for batch in rows.partitions():
            copy.executemany(insert, map(tuple, batch))
        if sequence:
            last = source.scalar(sa.text(f"SELECT last_value FROM {sequence} WHERE is_called"))
            copy.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table.name])
            copy.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table.name, last or 0])
    copy.commit()


def _stored(column: sa.Column[Any]) -> tuple[str, sa.ColumnElement[Any]]:
    match column.type:
        case sa.Integer() | sa.Boolean():
            return "INTEGER", column
        case sa.Float():
            return "REAL", column
        case sa.LargeBinary():
            return "BLOB", column
        case sa.DateTime():
            return "TEXT", sa.func.to_char(column, "YYYY-MM-DD HH24:MI:SS.US")
        case sa.Date():
            return "TEXT", sa.func.to_char(column, "YYYY-MM-DD")
    return "TEXT", sa.cast(column, sa.Text)
