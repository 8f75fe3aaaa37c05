import os
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from random import Random
from threading import Event

import psycopg
import pytest

from tests.support.crowd import Household, PatientHousehold, assert_all_stored
from tests.support.programs import free_port, is_listening, wait_for
from tests.support.site import WATTNEXT, days_later

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def assert_intact(site):
    if url := site.settings.database_url:
        with psycopg.connect(url) as connection:
            connection.execute("CREATE EXTENSION amcheck")
            tables = "SELECT relid FROM pg_stat_user_tables"
            faults = connection.execute(f"SELECT * FROM ({tables}) t, verify_heapam(t.relid)")
            assert faults.fetchall() == []
            connection.execute("SELECT bt_index_check(indexrelid, true) FROM pg_stat_user_indexes")
        return
    with closing(sqlite3.connect(site.settings.instance / "wattnext.sqlite")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def test_2000_journeys_64_at_a_time_beside_the_sender_exports_and_backups(site, mailbox, tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [WATTNEXT, *arguments], env=os.environ | site.environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr

    def copy_while_busy(number):
        wait_for(lambda: journeys[number].done(), 600)
        with ThreadPoolExecutor() as commands:
            export = commands.submit(run, "export", "tailoring", "--out", tmp_path / f"e{number}")
            run("backup", tmp_path / f"{number}.backup")
            export.result()

    with site.serve("--workers", "2") as server, ThreadPoolExecutor(64) as pool:
        started = time.monotonic()
        journeys = [pool.submit(Household.at(server.url, n).walk) for n in range(2000)]
        try:
            for number in (200, 1000):
                copy_while_busy(number)
            assert mailbox.plans and not journeys[-1].done()  # so all of it ran under load
            households = [journey.result() for journey in journeys]
        finally:
            pool.shutdown(cancel_futures=True)
        took, mailed = time.monotonic() - started, len(mailbox.messages)
        wait_for(lambda: len(mailbox.messages) >= 2000, 300)
    seconds = sorted(each for household in households for each in household.seconds)
    median, high = seconds[len(seconds) // 2], seconds[len(seconds) * 99 // 100]
    print(f"{took:.0f} s, {mailed} mailed by then. Requests: median {median:.2f} s,")
    print(f"99th percentile {high:.2f} s, longest {seconds[-1]:.2f} s")
    errors = [line for line in server.log.read_text().splitlines() if "ERROR" in line]
    # The scale rightly refuses to learn from households as quick as these.
    assert [line for line in errors if "answered too fast" not in line] == []
    site.run("send-due")
    assert Counter(mail["To"] for mail in mailbox.plans) == Counter(h.email for h in households)
    assert_all_stored(site, households)
    assert_intact(site)

    # A backup from the thick of it holds whole steps, and the journeys that had ended.
    restored = site.with_settings(instance=tmp_path / "restored", database_url="")
    restored.run("restore", tmp_path / "1000.backup")
    tables = restored.export()
    finished = {row["participant_id"] for row in tables["participants"] if row["completed"] == "1"}
    assert 1000 - 64 < len(finished) < 2000
    ratings = Counter(row["participant_id"] for row in tables["questionnaires"])
    assert ratings == dict.fromkeys(finished, len(households[0].acknowledged["questionnaires"]))


def test_killed_20_times_under_load_it_keeps_every_acknowledged_answer(site, mailbox):
    def keep_coming():
        while not enough.is_set():
            households.append(household := PatientHousehold.at(url, next(numbers)))
            household.walk()

    def forms_acknowledged():
        for stream in streams:
            if stream.done():
                stream.result()
        return sum(len(household.acknowledged) for household in households)

    port, random = free_port(), Random(1)
    url, households, numbers, enough = f"http://127.0.0.1:{port}", [], count(), Event()
    with ThreadPoolExecutor(16) as pool:
        streams = [pool.submit(keep_coming) for _ in range(16)]
        try:
            for _ in range(20):
                goal = forms_acknowledged() + random.randint(10, 50)
                with site.serve("--workers", "2", port=port, start_new_session=True) as server:
                    wait_for(lambda: forms_acknowledged() >= goal, 60)  # noqa: B023
                    time.sleep(random.uniform(0, 0.1))
                    os.killpg(server.pid, signal.SIGKILL)
                wait_for(lambda: not is_listening(port))
        finally:
            enough.set()
        with site.serve(port=port):
            for stream in streams:
                stream.result()
    cut_off = sum(household.cut_off for household in households)
    print(f"{len(households)} journeys, {cut_off} requests cut off")
    assert cut_off >= 20
    assert_all_stored(site, households)
    assert_intact(site)

    with days_later(1):  # by when a dead sender's claim has lapsed
        site.run("send-due")
    distinct = {(mail["To"], mail["Message-ID"]) for mail in mailbox.plans}
    assert Counter(to for to, _ in distinct) == Counter(h.email for h in households)
