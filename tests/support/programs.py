"""Outside programs and files that some tests need."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

PROJECT = Path(__file__).parents[2]


def shared(path):
    file = PROJECT.parent / "shared" / path
    if not file.exists():
        pytest.skip("../shared is absent")
    return file


def program(name, *candidates):
    if found := next(filter(None, (shutil.which(str(each)) for each in candidates)), None):
        return Path(found)
    return missing(name)


def missing(name):
    if os.getenv("WATTNEXT_TEST_REQUIRE_PROGRAMS"):
        pytest.fail(f"{name} is required, and is not installed")
    pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


@contextmanager
def postgresql_server():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = program("PostgreSQL", *debian, "initdb")
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        port, pg_ctl = free_port(), initdb.with_name("pg_ctl")
        run(initdb, "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
        options = f"-p {port} -k {folder} -h 127.0.0.1 -c fsync=off -c autovacuum=off -c jit=off"
        run(pg_ctl, "-D", "data", "-l", "log", "-o", options, "-w", "start")
        try:
            yield f"postgresql://test@127.0.0.1:{port}"
        finally:
            run(pg_ctl, "-D", "data", "-m", "immediate", "stop")


@contextmanager
def new_database(server, template="template0"):
    name = f"test_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield f"{server}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
