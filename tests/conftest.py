import importlib.util
import sys
from uuid import uuid4

import psycopg
import pytest
from flask import Flask
from hypothesis import settings as hypothesis_settings
from jinja2 import FileSystemBytecodeCache

from tests.support.programs import postgresql_server, shared
from tests.support.site import Site
from tests.support.smtp import Mailbox
from webshop.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once(tmp_path_factory):
    """Every test, and every command in it, makes an app of its own."""
    cache = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": cache})
        yield


@pytest.fixture(scope="session")
def postgresql():
    with postgresql_server() as url:
        yield url


@pytest.fixture
def local_site(tmp_path):
    """With default settings: SQLite, and mail as files."""
    return Site(Settings(instance=tmp_path / "instance"))


@pytest.fixture
def mailbox():
    box = Mailbox()
    box.start()
    yield box
    box.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, local_site, mailbox):
    """On each database, with a real SMTP server."""
    mailing = local_site.with_settings(smtp_url=mailbox.url, base_url="http://localhost")
    if request.param == "sqlite":
        yield mailing
        return
    server, name = request.getfixturevalue("postgresql"), f"test_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield mailing.with_settings(database_url=f"{server}/{name}")
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def household():
    """The outside driver, which knows only data-next and data-measure."""
    spec = importlib.util.spec_from_file_location("household", shared("tools/household.py"))
    module = sys.modules["household"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Household
