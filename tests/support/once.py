"""Work that a site does once, and that the tests would repeat for each of thousands of apps.

All of it holds only inside the tests' own process. A server or a job does the whole work.
"""

from functools import partial

from flask import Flask
from jinja2 import BytecodeCache
from sqlalchemy import Engine, event, inspect
from sqlalchemy.util import LRUCache
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash

from webshop.accounts import people
from webshop.models import migrations


class _Templates(BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


def compile_templates(patch):
    patch.setattr(Flask, "jinja_options", {"bytecode_cache": _Templates()})


def compile_routes(patch):
    compile_builder, builders = Rule._compile_builder, {}

    def builder(rule, append_unknown):
        key = (rule.rule, repr(rule.defaults), append_unknown)
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    patch.setattr(Rule, "_compile_builder", builder)


class _Statements:
    """SQLAlchemy's keys start with the dialect, of which each engine has its own."""

    def __init__(self):
        self.compiled = LRUCache(3000)

    def get(self, key):
        return self.compiled.get((key[0].name, *key[1:]))

    def __setitem__(self, key, statement):
        self.compiled[key[0].name, *key[1:]] = statement


def compile_statements():
    shared = _Statements()

    @event.listens_for(Engine, "engine_connect")
    def share(connection):
        connection.execution_options(compiled_cache=shared)


def migrate_sqlite(patch):
    """A new file gets the tables that the migrations gave the first. Its first start follows."""
    upgrade, script = migrations.upgrade, []

    def upgrade_or_copy(connection, revision="head"):
        if connection.dialect.name != "sqlite" or revision != "head":
            return upgrade(connection, revision)
        if inspect(connection).get_table_names():
            return upgrade(connection)
        driver = connection.connection.driver_connection
        if not script:
            upgrade(connection)
            return script.extend(list(driver.iterdump())[1:-1])  # without BEGIN and COMMIT
        for statement in script:
            connection.exec_driver_sql(statement)

    patch.setattr(migrations, "upgrade", upgrade_or_copy)


def hash_cheaply(patch):
    """Still scrypt with a salt, in a millisecond."""
    cheap = partial(generate_password_hash, method="scrypt:256:8:1")
    patch.setattr(people, "generate_password_hash", cheap)
