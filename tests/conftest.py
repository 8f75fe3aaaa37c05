import gc
import importlib.util
import sys

import pytest
from hypothesis import settings as hypothesis_settings
from sqlalchemy import make_url

from tests.support import once
from tests.support.programs import new_database, postgresql_server, shared
from tests.support.site import Site
from tests.support.smtp import Mailbox
from webshop.models import migrations
from webshop.models.database import own_connection
from webshop.settings import Settings

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_finish():
    """As the server does: searching all that is imported for garbage took a seventh of the time."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)


@pytest.fixture(scope="session", autouse=True)
def done_once():
    """Every test, and every command in it, makes an app of its own."""
    with pytest.MonkeyPatch.context() as patch:
        once.compile_templates(patch)
        once.compile_routes(patch)
        once.compile_statements()
        once.migrate_sqlite(patch)
        once.hash_cheaply(patch)
        yield


@pytest.fixture(scope="session")
def postgresql():
    with postgresql_server() as url:
        yield url


@pytest.fixture(scope="session")
def migrated_template(postgresql):
    """The tables alone, so that each copy has a first start, a secret and seeds of its own."""
    with new_database(postgresql) as url:
        with own_connection(make_url(url).set(drivername="postgresql+psycopg")) as connection:
            migrations.upgrade(connection)
        yield make_url(url).database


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
    starts_empty = request.path.parent.name in ("releases", "storage", "slow")
    template = "template0" if starts_empty else request.getfixturevalue("migrated_template")
    with new_database(request.getfixturevalue("postgresql"), template) as url:
        yield mailing.with_settings(database_url=url)


@pytest.fixture(scope="session")
def household():
    """The outside driver, which knows only data-next and data-measure."""
    spec = importlib.util.spec_from_file_location("household", shared("tools/household.py"))
    module = sys.modules["household"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Household
