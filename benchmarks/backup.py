"""Backup and restore with many households stored, beside each database's own tools.

usage: python -m benchmarks.backup [HOUSEHOLDS]

It fills a site as desk.py does, and starts a PostgreSQL server of its own, without fsync.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.timing import SIMULATED, WATTNEXT, multiply, wattnext
from tests.support.programs import postgresql_server

SQLITE_BACKUP = (
    "import sys; from sqlite3 import connect; connect(sys.argv[1]).backup(connect(sys.argv[2]))"
)


def timed(name, *command, **settings):
    began = time.monotonic()
    process = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    print(
        f"{time.monotonic() - began:6.1f} s {usage.ru_maxrss / 1024:5.0f} MiB  {name}", flush=True
    )


def main(households="100000"):
    with tempfile.TemporaryDirectory() as temporary, postgresql_server() as server:
        folder = Path(temporary)
        live, file, dump = folder / "site/wattnext.sqlite", folder / "backup", folder / "dump"
        os.environ["WATTNEXT_INSTANCE"] = str(live.parent)
        wattnext("simulate", "tailoring", "--households", str(SIMULATED))
        multiply(live, int(households) // SIMULATED)
        timed("SQLite: backup", WATTNEXT, "backup", file)
        print(f"{file.stat().st_size / 2**20:.0f} MiB in the file")
        timed("SQLite: its own backup", sys.executable, "-c", SQLITE_BACKUP, live, folder / "own")
        timed("SQLite: restore", WATTNEXT, "restore", file, WATTNEXT_INSTANCE=str(folder / "new"))
        url = os.environ["WATTNEXT_DATABASE_URL"] = f"{server}/postgres"
        timed("PostgreSQL: restore", WATTNEXT, "restore", file)
        timed("PostgreSQL: backup", WATTNEXT, "backup", file)
        timed("pg_dump -Fc", "pg_dump", "-Fc", "-f", dump, url)
        subprocess.run(["psql", "-qc", "CREATE DATABASE own", url], check=True)
        timed("pg_restore", "pg_restore", "-d", f"{server}/own", dump)


if __name__ == "__main__":
    main(*sys.argv[1:])
