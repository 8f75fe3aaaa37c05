import pytest

from tests.support.programs import new_database
from tests.support.site import Site
from tests.support.storage import stop
from webshop.settings import Settings


@pytest.fixture(scope="session")
def backup(tmp_path_factory):
    """Of a site with one household, which waits for its mail."""
    folder = tmp_path_factory.mktemp("backed-up")
    site = Site(Settings(instance=folder / "instance"))
    site.visitor().consent("ann@example.org").answer().finish("heat-pump")
    stop(site)
    site.run("backup", folder / "site.backup")
    return folder / "site.backup"


@pytest.fixture
def other_kind(site, tmp_path, postgresql):
    """A new instance, on the database that `site` is not on."""
    other = site.with_settings(instance=tmp_path / "other", database_url="")
    if site.settings.database_url:
        yield other
        return
    with new_database(postgresql) as url:
        yield other.with_settings(database_url=url)
