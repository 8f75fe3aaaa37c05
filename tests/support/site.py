"""An instance, driven as its operator would: by commands, and as a real server process."""

import csv
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

import time_machine
from click.testing import CliRunner

from tests.support.programs import free_port, wait_for
from tests.support.visitor import Visitor
from webshop.app import create_app
from webshop.cli import main

WATTNEXT = Path(sys.executable).with_name("wattnext")


def days_later(days):
    return time_machine.travel(datetime.now(UTC) + timedelta(days=days))


class Site:
    def __init__(self, settings):
        self.settings = settings

    def with_settings(self, **changes):
        return Site(replace(self.settings, **changes))

    @cached_property
    def app(self):
        return create_app(self.settings)

    @property
    def environment(self):
        return {f"WATTNEXT_{name.upper()}": str(v) for name, v in vars(self.settings).items()}

    def visitor(self, **environ):
        return Visitor(self.app, **environ)

    def run(self, *arguments, succeeds=True):
        result = CliRunner().invoke(
            main, [str(each) for each in arguments], env=self.environment, catch_exceptions=False
        )
        assert (result.exit_code == 0) == succeeds, result.output
        return result.output

    def export(self, study="tailoring"):
        folder = self.settings.instance.parent / "export"
        self.run("export", study, "--out", folder)
        tables = {}
        for path in folder.glob("*.csv"):
            with path.open(encoding="utf-8-sig", newline="") as file:
                tables[path.stem] = list(csv.DictReader(file))
        return tables

    def participant(self):
        [row] = self.export()["participants"]
        return row

    @contextmanager
    def serve(
        self,
        *options,
        command=WATTNEXT,
        port=None,
        subcommand="serve",
        start=subprocess.Popen,
        **popen,
    ):
        port = port or free_port()
        log = self.settings.instance.parent / f"serve-{port}.log"
        with log.open("w") as output:
            server = start(
                [command, subcommand, "--port", str(port), *options],
                env=os.environ | self.environment,
                cwd=log.parent,
                stdout=output,
                stderr=subprocess.STDOUT,
                **popen,
            )
        server.url, server.log, server.port = f"http://127.0.0.1:{port}", log, port
        try:
            wait_for(lambda: "Ctrl+C" in log.read_text() or server.poll() is not None, 60)
            assert server.poll() is None, log.read_text()
            yield server
        finally:
            server.terminate()
            server.wait(30)
        assert "Traceback" not in log.read_text(), log.read_text()
