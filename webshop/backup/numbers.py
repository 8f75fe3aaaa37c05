"""The highest number that each table has given out. An erased row's is never given again."""

import sqlite3

from sqlalchemy import Connection, MetaData, Table, func, select, text


def sequence_of(connection: Connection, table: Table) -> str | None:
    """On PostgreSQL, the sequence that numbers a table's rows."""
    if len(table.primary_key) != 1:
        return None
    [key], name = table.primary_key, connection.dialect.identifier_preparer.format_table(table)
    sequence: str | None = connection.scalar(select(func.pg_get_serial_sequence(name, key.name)))
    return sequence


def carry_over_numbers(backup: sqlite3.Connection, target: Connection) -> None:
    highest = {}
    if backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchall():
        highest = dict(backup.execute("SELECT name, seq FROM sqlite_sequence"))
    tables = MetaData()
    tables.reflect(target, resolve_fks=False)
    carry = _on_sqlite if target.dialect.name == "sqlite" else _on_postgresql
    for table in tables.tables.values():
        carry(target, table, highest.get(table.name, 0))


def _on_postgresql(target: Connection, table: Table, highest: int) -> None:
    if sequence := sequence_of(target, table):
        stored = target.scalar(select(func.max(*table.primary_key))) or 0
        given = target.scalar(text(f"SELECT last_value FROM {sequence} WHERE is_called")) or 0
        if (highest := max(highest, stored)) > given:
            target.execute(select(func.setval(sequence, highest)))


def _on_sqlite(target: Connection, table: Table, highest: int) -> None:
    values = {"name": table.name, "highest": highest}
    counts = "SELECT 1 FROM sqlite_master WHERE name = :name AND sql LIKE '%AUTOINCREMENT%'"
    if target.scalar(text(counts), values):
        update = "UPDATE sqlite_sequence SET seq = max(seq, :highest) WHERE name = :name"
        if not target.execute(text(update), values).rowcount:
            target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :highest)"), values)
