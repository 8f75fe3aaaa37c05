"""What an earlier release stored opens whole.

Each release left a dump of a database that it filled with test households, and its own export.
`leave.py` makes them.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime
from io import BytesIO
from pathlib import Path

import pytest
import time_machine
from alembic import command
from alembic.config import Config
from PIL import Image
from sqlalchemy import MetaData, create_engine, func, make_url, select

from tests.support.desk import PASSWORD, Researcher
from tests.support.site import days_later
from tests.support.smtp import body, main_link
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
        config = Config(attributes={"connection": new})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, old.scalar(select(tables.tables["alembic_version"])))
        for table in tables.sorted_tables:
            rows = [dict(row) for row in old.execute(select(table)).mappings()]
            if rows and table.name != "alembic_version":
                new.execute(table.insert(), rows)
                if "id" in table.c:
                    sequence = func.pg_get_serial_sequence(table.name, "id")
                    new.execute(select(func.setval(sequence, max(row["id"] for row in rows))))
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
    ann.client.set_cookie("wattnext", left["cookie_at_desk"])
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
