"""A disk that is really full, and a database that is locked or gone."""

import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import text

from tests.support.programs import free_port
from tests.support.site import Site
from tests.support.storage import everything, execute, outside, small_disk
from webshop.models import database
from webshop.settings import Settings


@pytest.fixture
def disk():
    with tempfile.TemporaryDirectory() as folder, small_disk(Path(folder)) as disk:
        yield disk


def assert_not_saved(visitor, caplog, cause):
    assert (visitor.status, visitor.page.h1.text) == (503, "Your answer was not saved")
    [record] = [each for each in caplog.records if each.name != "psycopg"]
    assert cause in record.message and not record.exc_info
    assert "\n" not in record.message and visitor.url not in record.message


def assert_one_line(output, cause="disk is full"):
    assert cause in output and len(output.splitlines()) == 1, output


def test_on_a_full_disk_an_answer_is_refused_and_is_taken_once_there_is_room(disk, caplog):
    site = Site(Settings(instance=disk.path / "instance"))
    visitor = site.visitor().consent("ann@example.org")
    answers, before = visitor.form(visitor.every_radio("no")), everything(site)
    disk.fill()
    assert_not_saved(visitor.send(answers), caplog, "disk is full")
    assert site.visitor().open("/").status == 200
    disk.free()
    assert everything(site) == before
    assert visitor.send(answers).finish("heat-pump").step == "plan"
    with outside(site) as connection:
        assert connection.scalar(text("PRAGMA integrity_check")) == "ok"


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_the_same_holds_when_postgresqls_disk_is_full(site, disk, caplog):
    visitor = site.visitor().consent("ann@example.org")
    answers = visitor.form(visitor.every_radio("no"))
    (space := disk.path / "space").mkdir()
    shutil.chown(space, "nobody")
    with psycopg.connect(site.settings.database_url, autocommit=True) as admin:
        admin.execute(f"CREATE TABLESPACE small LOCATION '{space}'")
        admin.execute("ALTER TABLE answer SET TABLESPACE small")
        try:
            before = everything(site)
            disk.fill()
            assert_not_saved(visitor.send(answers), caplog, "disk is full")
            disk.free()
            assert everything(site) == before
            assert visitor.send(answers).finish("heat-pump").step == "plan"
        finally:
            admin.execute("ALTER TABLE answer SET TABLESPACE pg_default")
            admin.execute("CHECKPOINT")
            admin.execute("DROP TABLESPACE small")


@pytest.mark.parametrize("room", [0, 40_000])
def test_commands_say_in_one_line_that_the_disk_is_full(disk, backup, room):
    site = Site(Settings(instance=disk.path / "instance"))
    site.run("restore", backup)
    site.run("backup", earlier := disk.path / "earlier")
    before, copy = everything(site), earlier.read_bytes()
    disk.fill(leave=room)
    for command in (["backup", earlier], ["restore", backup, "--replace"], ["send-due"]):
        assert_one_line(site.run(*command, succeeds=False))
    new = site.with_settings(instance=disk.path / "new")
    assert_one_line(new.run("serve", "--port", free_port(), succeeds=False))
    disk.free()
    assert (everything(site), earlier.read_bytes()) == (before, copy)
    assert not list(disk.path.rglob("*.partial*"))
    assert "1 plan(s)" in site.run("send-due") and "tailoring" in new.run("study", "list")


@pytest.mark.parametrize("form", ["csv", "xlsx", "sav"])
def test_an_export_to_a_full_disk_says_so_and_leaves_nothing(local_site, disk, backup, form):
    local_site.run("restore", backup)
    for room in (0, 50_000):
        disk.fill(leave=room)
        command = ["export", "tailoring", "--out", disk.path / "out", "--format", form]
        assert_one_line(local_site.run(*command, succeeds=False), "No space left")
        assert list((disk.path / "out").iterdir()) == []


def test_a_database_that_stays_locked_gives_the_same_page(site, caplog, monkeypatch):
    monkeypatch.setattr(database, "LOCK_SECONDS", 0.1)
    visitor = site.visitor().consent()
    answers = visitor.form(visitor.every_radio("no"))
    with outside(site) as other:
        other.execute(text("UPDATE trial SET steps_done = steps_done"))
        other.execute(text("UPDATE participant SET language = language"))
        assert_not_saved(visitor.send(answers), caplog, "locked")
    assert visitor.send(answers).step == "shop"


@pytest.mark.parametrize("site", ["postgresql"], indirect=True)
def test_a_database_that_is_down_gives_the_same_page(site, caplog, postgresql):
    visitor = site.visitor().consent()
    answers, name = (
        visitor.form(visitor.every_radio("no")),
        site.settings.database_url.split("/")[-1],
    )
    with psycopg.connect(f"{postgresql}/postgres", autocommit=True) as admin:
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        ours = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        admin.execute(ours, [name])
        assert_not_saved(visitor.send(answers), caplog, "not available")
        assert [site.visitor().open(path).status for path in ("/", "/desk/login")] == [503, 503]
        assert_one_line(site.run("send-due", succeeds=False), "not available")
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert visitor.send(answers).step == "shop"


def test_a_bug_is_not_blamed_on_the_disk(site, caplog):
    visitor = site.visitor().consent()
    execute(site, "DROP TABLE answer")
    assert visitor.answer().status == 500
    assert next(each for each in caplog.records if each.name == "webshop").exc_info
