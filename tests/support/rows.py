"""Every row in a site's database, read and put back behind the site's back."""

import sqlite3
from contextlib import closing, contextmanager

import psycopg
from psycopg.types.string import TextLoader

from webshop.models.database import db


@contextmanager
def rows_of(site):
    if url := site.settings.database_url:
        connection = psycopg.connect(url, autocommit=True)
        connection.adapters.register_loader("json", TextLoader)
        connection.execute("SET session_replication_role = replica")  # no foreign keys
    else:
        connection = sqlite3.connect(site.settings.instance / "wattnext.sqlite", timeout=30)
        connection.execute("PRAGMA synchronous=OFF")
    with closing(connection):
        yield Rows(connection, "%s" if url else "?")


class Rows:
    def __init__(self, connection, placeholder):
        self.connection, self.placeholder = connection, placeholder

    def read(self):
        return {
            table: set(self.connection.execute(f'SELECT * FROM "{table}"'))
            for table in db.metadata.tables
        }

    def put_back(self, saved):
        """Returns the tables that had changed, each with its new rows."""
        changed = {table: rows for table, rows in self.read().items() if rows != saved[table]}
        for table in changed:
            marks = ", ".join([self.placeholder] * len(db.metadata.tables[table].columns))
            self.connection.execute(f'DELETE FROM "{table}"')
            insert = f'INSERT INTO "{table}" VALUES ({marks})'
            self.connection.cursor().executemany(insert, list(saved[table]))
        self.connection.commit()
        return {table: rows - saved[table] for table, rows in changed.items()}
