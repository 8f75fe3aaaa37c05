"""What an earlier release stored opens whole.

Each release left a dump of a database that it filled with test households, and its own export.
`leave.py` makes them.
"""

import gzip
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime
from io import BytesIO
from pathlib import Path

import pytest
import time_machine
from alembic.script import ScriptDirectory
from PIL import Image
from sqlalchemy import MetaData, create_engine, func, make_url, select

from tests.support.desk import PASSWORD, Researcher
from tests.support.site import WATTNEXT, days_later
from tests.support.smtp import body, main_link
from tests.support.storage import everything, kept
from webshop.models import migrations

HERE = Path(__file__).parent
RELEASES = sorted(path.name.removesuffix(".sql.gz") for path in HERE.glob("*.sql.gz"))


def unpacked(name):
    return gzip.decompress((HERE / name).read_bytes()).decode()


def copy_to_postgresql(path, url):
    source = create_engine(f"sqlite:///{path}")
    target = create_engine(make_url(url).set(drivername="postgresql+psycopg"))
    tables = MetaData()
    tables.reflect(source)
    with source.connect() as old, target.begin() as new:
        migrations.upgrade(new, old.scalar(select(tables.tables["alembic_version"])))
        for table in tables.sorted_tables:
            rows = [dict(row) for row in old.execute(select(table)).mappings()]
            if rows and table.name != "alembic_version":
                new.execute(table.insert(), rows)
                if "id" in table.c:
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    new.execute(select(func.setval(sequence, max(row["id"] for row in rows))))
    source.dispose()
    target.dispose()


@pytest.fixture(params=RELEASES)
def left(request, site):
    site.settings.instance.mkdir()
    path = site.settings.instance / "wattnext.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(unpacked(f"{request.param}.sql.gz"))
    if site.settings.database_url:
        copy_to_postgresql(path, site.settings.database_url)
    known = json.loads(unpacked(f"{request.param}.json.gz"))
    with time_machine.travel(datetime.fromisoformat(known["made_at"])):
        yield known


def test_the_export_has_all_that_it_had_in_the_same_places(site, left):
    for study, export in {"tailoring": left["export"], **left.get("other_exports", {})}.items():
        tables = site.export(study)
        for name, rows in export.items():
            for old, new in zip(rows, tables[name], strict=True):
                assert list(new.items())[: len(old)] == list(old.items())


def test_links_cookies_and_queued_mail_still_work(site, left, mailbox):
    dutch = site.visitor(HTTP_ACCEPT_LANGUAGE="nl").open(left["private_link"])
    assert "Put solar panels on your roof" in dutch.text  # the household took part in English
    midway = site.visitor()
    midway.client.set_cookie("wattnext", left["cookie_in_shop"])
    assert midway.open("/").finish(midway.offered[0]).step == "plan"
    with days_later(29):
        site.run("send-due")
    [mail] = [mail for mail in mailbox.follow_ups if mail["To"] == "waiting@example.org"]
    assert "solar panels" in body(mail)
    others = ["again@example.org"] if "other_exports" in left else []
    assert sorted(mail["To"] for mail in mailbox.follow_ups) == [*others, "waiting@example.org"]
    assert "Thank you" in site.visitor().open(main_link(mail)).answer("done").text


@pytest.mark.parametrize("left", RELEASES[1:], indirect=True)
def test_accounts_invitations_logos_and_later_rounds_still_work(site, left, mailbox):
    ann = site.visitor()
    ann.client.set_cookie("wattnext_desk", left["cookie_at_desk"])
    assert ann.open("/desk/accounts").step == "accounts" and "bob" in ann.text
    bob = Researcher(site.app).open(left["account_link"])
    assert bob.press("password", password=PASSWORD, again=PASSWORD).open("/desk/log").step == "log"
    invited = site.visitor().open(left["unused_invitation"]).submit({"consent": "yes"})
    assert invited.step == "questions"
    assert site.visitor().open("/s/panel?PID=5f3a").submit().step == "shop"
    [logo] = invited.open("/s/advice").values(".logo", "src")
    assert Image.open(BytesIO(invited.client.get(logo).data)).size == (90, 30)
    with days_later(29):
        site.run("send-due")
    mails = {mail["To"]: mail for mail in mailbox.messages}
    assert "reminder" in mails["silent@example.org"]["Subject"]
    second = site.visitor().open(main_link(mails["again@example.org"]))
    assert "You now save" in second.submit({"status-cavity-wall": "done"}).text


@pytest.mark.parametrize("left", ["0.1.0"], indirect=True)
def test_the_upgrade_step_adds_the_advice_and_keeps_what_the_scale_learnt(site, left):
    def difficulties(version):
        lines = site.run("scale", "show", version).splitlines()[4:-2]
        return {line.split()[0]: line.split()[2] for line in lines}

    site.run("study", "create", "advice", "--open")
    assert site.visitor().consent(study="advice").step == "home"
    newest = len(site.run("scale", "list").splitlines())
    assert newest > 2 and difficulties(newest) == difficulties(2) != difficulties(1)


def test_the_migrations_file_names_give_their_order():
    scripts = ScriptDirectory(migrations.FOLDER).walk_revisions()
    assert [script.revision for script in scripts][::-1] == migrations.REVISIONS


@pytest.mark.parametrize("left", ["0.1.0"], indirect=True)
def test_an_upgrade_follows_a_backup_which_restores_to_the_same_site(site, left):
    before, folder = everything(site), site.settings.instance / "backups"
    folder.write_text("in the way")
    assert "not upgraded" in site.run("study", "list", succeeds=False)
    assert everything(site) == before
    folder.unlink()
    site.run("study", "list")
    upgraded, [copy] = everything(site), kept(site)
    site.run("study", "close", "tailoring")
    assert kept(site) == [copy]
    site.run("restore", copy, "--replace")
    assert everything(site) == upgraded != before


def test_a_backup_leaves_an_earlier_releases_database_as_it_is(site, left, tmp_path):
    before = everything(site)
    site.run("backup", tmp_path / "b")
    assert everything(site) == before
    new = site.with_settings(instance=tmp_path / "new", database_url="")
    new.run("restore", tmp_path / "b")
    assert new.export()["choices"] == site.export()["choices"] != []


@pytest.mark.slow
@pytest.mark.parametrize("left", ["0.1.0"], indirect=True)
def test_processes_that_start_together_upgrade_once(site, left):
    command, environment = [WATTNEXT, "study", "list"], os.environ | site.environment
    starts = [subprocess.Popen(command, env=environment) for _ in range(6)]
    assert [start.wait(120) for start in starts] == [0] * 6
    [copy] = kept(site)
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
