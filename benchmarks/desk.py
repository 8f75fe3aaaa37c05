"""Each desk page, and an export, with many households stored.

usage: python benchmarks/desk.py [HOUSEHOLDS [FORMAT ...]]

500 simulated households take the real journey, and their rows are then copied. SQLite only.
"""

import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
import requests

SIMULATED, PORT, REPEATS = 500, 8103, 5
URL = f"http://127.0.0.1:{PORT}"
WATTNEXT = Path(sys.executable).with_name("wattnext")
TABS = ["", "/participants", "/participants?only=flagged", "/participants?find=x", "/mail"]
TABS += ["/design", "/preview", "/recruit", "/export", "/simulate", "/ethics"]
PAGES = ["", "/new", "/measures", "/scale", "/space", "/setup", "/accounts", "/log"]
PAGES += [f"/studies/tailoring{tab}" for tab in TABS]
TABLES = "household participant address trial answer choice event response follow_up report mail"
NUMBERS = ("id", "household_id", "participant_id", "trial_id", "follow_up_id", "number")
UNIQUE_TEXTS = ("token", "browser_key", "message_key", "folded")


def wattnext(*arguments):
    return subprocess.run([WATTNEXT, *arguments], check=True, capture_output=True, text=True).stdout


def multiply(path, copies):
    with closing(sqlite3.connect(path)) as database, database:
        for table in TABLES.split():
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            values = [
                f"{name} + :copy * {10 * SIMULATED}"
                if name in NUMBERS
                else f"{name} || '-' || :copy"
                if name in UNIQUE_TEXTS
                else name
                for name in names
            ]
            database.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {table}")
            insert = f"INSERT INTO {table} SELECT {', '.join(values)} FROM original"
            database.executemany(insert, [{"copy": copy} for copy in range(1, copies)])
            database.execute("DROP TABLE original")
        # As real households, so that no page takes a short cut.
        database.execute(
            "UPDATE study SET enrolled = enrolled * ?, simulation_json = NULL", [copies]
        )


def time_pages():
    browser = requests.Session()
    link = re.search(r"/desk/link/\S+", wattnext("account", "add", "bench"))[0]
    token = re.search(r'csrf_token" value="(.*?)"', browser.get(URL + link).text)[1]
    password = {"password": "x" * 12, "again": "x" * 12}
    browser.post(URL + link, {"csrf_token": token, "action": "password"} | password)
    seconds = {}
    for page in PAGES:
        replies = [browser.get(f"{URL}/desk{page}", allow_redirects=False) for _ in range(REPEATS)]
        assert {reply.status_code for reply in replies} == {200}, page
        seconds[page] = statistics.median(reply.elapsed.total_seconds() for reply in replies)
    for page in sorted(seconds, key=seconds.get, reverse=True):
        print(f"{seconds[page] * 1000:6.0f} ms  /desk{page}")


def time_export(form, folder):
    """While it runs, the site's first page is asked for over and over."""
    began, peak, waits = time.monotonic(), 0, []
    command = [WATTNEXT, "export", "tailoring", "--out", folder, "--format", form]
    export = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while export.poll() is None:
        peak = max(peak, export.memory_info().rss)
        waits.append(requests.get(f"{URL}/s/advice").elapsed.total_seconds())
        time.sleep(0.2)
    assert export.returncode == 0
    print(
        f"Export as {form}: {time.monotonic() - began:.0f} s, {peak / 2**20:.0f} MiB; "
        f"the slowest household page meanwhile took {max(waits[1:]) * 1000:.0f} ms"
    )


def main(households="100000", *forms):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WATTNEXT_INSTANCE"] = folder
        wattnext("simulate", "tailoring", "--households", str(SIMULATED))
        multiply(Path(folder) / "wattnext.sqlite", int(households) // SIMULATED)
        command = [WATTNEXT, "serve", "--port", str(PORT)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                next(line for line in server.stdout if "Ctrl+C" in line)
                time_pages()
                for form in forms:
                    time_export(form, Path(folder) / "export")
            finally:
                server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
