import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from tests.support.site import days_later
from tests.support.smtp import main_link
from tests.support.storage import everything, execute, kept, outside, stop
from webshop.backup.automatic import delete_old_backups
from webshop.backup.file import seal
from webshop.models.database import database_url, own_connection


def edited(backup, path, statement):
    shutil.copy(backup, path)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)
    seal(path)
    return path


def test_a_site_moves_to_the_other_database_with_its_links_cookies_and_mail(
    site, other_kind, mailbox, tmp_path
):
    site.visitor().consent("ann@example.org").answer().finish("heat-pump")
    site.run("send-due")
    cookie = site.visitor().consent().answer().client.get_cookie("wattnext").value
    before = everything(site)
    assert "2 participant(s)" in site.run("backup", tmp_path / "b")
    assert (tmp_path / "b").stat().st_mode & 0o777 == 0o600
    assert not list(tmp_path.glob(".wattnext*")) and not list(tmp_path.glob("b-*"))

    other_kind.run("restore", tmp_path / "b")
    assert everything(other_kind) == everything(site) == before
    assert "Swap your boiler" in other_kind.visitor().open(main_link(mailbox.plans[0])).text
    midway = other_kind.visitor()
    midway.client.set_cookie("wattnext", cookie)
    assert midway.open("/").finish("heat-pump").step == "plan"
    assert other_kind.visitor().consent().step == "questions"
    with days_later(29):
        other_kind.run("send-due")
    assert [mail["To"] for mail in mailbox.follow_ups] == ["ann@example.org"]


def test_an_erased_participants_number_is_not_given_again(site, other_kind, backup, tmp_path):
    site.run("restore", backup)
    site.run("participant", "erase", "ann@example.org", "--yes")
    assert "0 participant(s)" in site.run("backup", tmp_path / "b")
    for target in (site, other_kind):
        target.run("restore", tmp_path / "b", "--replace")
        target.visitor().consent("bob@example.org").answer().finish("heat-pump")
        with outside(target) as connection:
            for table in ("participant", "trial", "mail"):
                assert connection.scalar(text(f"SELECT min(id) FROM {table}")) > 1


def test_a_backup_neither_waits_for_a_writer_nor_takes_its_unfinished_work(site, backup, tmp_path):
    site.run("restore", backup)
    with own_connection(database_url(site.settings), writes=True) as writer:
        writer.execute(text("UPDATE address SET email = 'half@example.org'"))
        site.run("backup", tmp_path / "b")
        site.run("study", "list")  # nor does a start
    assert b"half@" not in (tmp_path / "b").read_bytes()


def test_there_is_no_backup_of_a_site_that_is_not_there(site, tmp_path):
    assert "no site to back up" in site.run("backup", tmp_path / "b", succeeds=False)
    assert list(tmp_path.iterdir()) == []


def test_a_backup_overwrites_only_an_earlier_one_of_the_same_site(local_site, backup, tmp_path):
    local_site.run("study", "list")
    live = local_site.settings.instance / "wattnext.sqlite"
    (tmp_path / "thesis").write_text("years of work")
    (tmp_path / "link").symlink_to(live)
    shutil.copy(backup, tmp_path / "theirs")
    for path, reason in [
        (live, "own database"),
        (f"{live}-wal", "own database"),
        (tmp_path / "link", "own database"),
        (tmp_path / "thesis", "not a Wattnext backup"),
        (tmp_path / "theirs", "another site"),
        (tmp_path / "no/folder", "No such file"),
    ]:
        assert reason in local_site.run("backup", path, succeeds=False)
    assert (tmp_path / "thesis").read_text() == "years of work"
    assert (tmp_path / "theirs").read_bytes() == backup.read_bytes()
    local_site.run("backup", tmp_path / "ours")
    local_site.visitor().consent()
    assert "1 participant" in local_site.run("backup", tmp_path / "ours")


def test_a_bad_file_is_refused_before_anything_is_touched(local_site, backup, tmp_path):
    whole, path = backup.read_bytes(), tmp_path / "bad"
    for content, reason in [
        (b"", "not a file made by"),
        (b"a,b\n1,2\n", "not a file made by"),
        ((backup.parent / "instance/wattnext.sqlite").read_bytes(), "not a file made by"),
        (whole[:-4096], "damaged"),
        (whole.replace(b"ann@example", b"bnn@example"), "damaged"),
        (
            edited(backup, path, "UPDATE alembic_version SET version_num = '9999'").read_bytes(),
            "newer release",
        ),
    ]:
        path.write_bytes(content)
        assert reason in local_site.run("restore", path, "--replace", succeeds=False)
    assert "No such file" in local_site.run("restore", tmp_path / "absent", succeeds=False)
    assert not local_site.settings.instance.exists()


def test_data_is_replaced_only_when_asked_and_can_be_brought_back(site, backup):
    site.run("study", "list")
    site.run("restore", backup)  # over a site that was only started
    site.run("study", "close", "advice")
    before = everything(site)
    assert "--replace" in site.run("restore", backup, succeeds=False)
    assert everything(site) == before
    copy = site.run("restore", backup, "--replace").split()[-1]
    assert everything(site) != before
    site.run("restore", copy, "--replace")
    assert everything(site) == before


def test_a_site_that_was_only_set_up_counts_as_data(local_site, backup):
    local_site.run("study", "organiser", "advice", "--name", "Town")
    assert "--replace" in local_site.run("restore", backup, succeeds=False)


def test_a_restore_that_fails_halfway_changes_nothing(site, backup, tmp_path):
    site.run("study", "close", "advice")
    before = everything(site)
    lacking = edited(backup, tmp_path / "b", "ALTER TABLE mail DROP COLUMN attempts")
    assert "Nothing was restored" in site.run("restore", lacking, "--replace", succeeds=False)
    assert everything(site) == before


def test_a_restore_goes_back_from_a_newer_release(site, backup):
    site.run("restore", backup)
    before = everything(site)
    execute(
        site,
        "UPDATE alembic_version SET version_num = '9999'",
        "CREATE TABLE later (trial_id INTEGER REFERENCES trial (id))",
    )
    site.run("restore", backup, "--replace")
    assert everything(site) == before and len(kept(site)) == 1


def test_a_restore_is_refused_while_the_site_runs_here_or_elsewhere(site, backup, tmp_path):
    site.visitor().consent()
    shared = site.settings.database_url or f"sqlite:///{site.settings.instance}/wattnext.sqlite"
    for place in (site, site.with_settings(instance=tmp_path / "other", database_url=shared)):
        assert "in use" in place.run("restore", backup, "--replace", succeeds=False)
    stop(site)
    site.run("restore", backup, "--replace")


@pytest.mark.parametrize("start", [0, 40_960])
def test_a_damaged_database_spoils_no_backup_and_can_be_replaced(
    local_site, backup, tmp_path, start
):
    local_site.run("restore", backup)
    before, live = everything(local_site), local_site.settings.instance / "wattnext.sqlite"
    with live.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 8192)
    damaged, good = live.read_bytes(), shutil.copy(backup, tmp_path / "good")
    assert "damaged" in local_site.run("backup", good, succeeds=False)
    assert "--replace" in local_site.run("restore", good, succeeds=False)
    local_site.run("restore", good, "--replace")
    assert everything(local_site) == before
    assert kept(local_site)[0].read_bytes() == damaged


def test_automatic_copies_go_after_thirty_days_and_the_operators_own_stay(local_site, backup):
    local_site.run("study", "list")
    local_site.run("restore", backup)
    local_site.run("backup", local_site.settings.instance / "backups/nightly")
    for days, left in [(29, 2), (31, 1)]:
        with days_later(days):
            delete_old_backups(local_site.settings)
        assert len(kept(local_site)) == left
    assert kept(local_site)[0].name == "nightly"
