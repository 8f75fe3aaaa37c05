"""A household's journey on a running server, beside oTree's for the same journey.

usage: python -m benchmarks.journey PATH_TO_OTREE_COMMAND

Needs ../shared/tools/otree, and oTree 6 in an environment of its own.
"""

import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil
import requests

from benchmarks.desk import SIMULATED, multiply
from benchmarks.walker import walk

OTREE_PROJECT = Path(__file__).resolve().parents[2] / "shared/tools/otree"
WATTNEXT = Path(sys.executable).with_name("wattnext")
ROUNDS, JOURNEYS, WARM_UP = 7, 40, 80
AT_ONCE, EACH = (16, 64), 256
STORED = 100_000
SEEDS = count()


@dataclass
class Server:
    process: psutil.Process
    url: str

    @property
    def processes(self):
        return [self.process, *self.process.children(True)]

    def journey(self):
        """The seconds that each page took, with its redirect."""
        seconds = []
        with requests.Session() as browser:
            browser.trust_env = False

            def load(url, fields):
                began = time.perf_counter()
                reply = browser.request("GET" if fields is None else "POST", url, data=fields)
                seconds.append(time.perf_counter() - began)
                reply.raise_for_status()
                return reply.url, reply.content

            assert walk(load, self.url, next(SEEDS)) == 5
        return seconds

    def cpu_a_journey(self, journeys):
        before = self.cpu()
        for _ in range(journeys):
            self.journey()
        time.sleep(2.5)  # Wattnext's figure includes writing each plan's mail
        return (self.cpu() - before) * 1000 / journeys

    def cpu(self):
        return sum(sum(each.cpu_times()[:2]) for each in self.processes)

    def slowest_percent(self, at_once):
        with ThreadPoolExecutor(at_once) as pool:
            journeys = pool.map(lambda _: self.journey(), range(EACH))
            seconds = [page for journey in journeys for page in journey]
        time.sleep(5)  # for its mail, which would otherwise slow the next server
        return 1000 * statistics.quantiles(seconds, n=100)[-1]

    def megabytes(self):
        """Pages that its processes share count once."""
        return sum(each.memory_full_info().pss for each in self.processes) / 2**20


def start(stack, command, url, folder, environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = Server(psutil.Popen(command, cwd=folder, env=environment, **quiet), url)
    stack.callback(lambda: [each.kill() for each in server.processes])
    for _ in range(600):
        try:
            requests.get(url)
            return server
        except requests.ConnectionError:
            time.sleep(0.1)
    sys.exit(f"{command[0]} did not start")


def wattnext(stack, folder, port, stored=0):
    environment = os.environ | {"WATTNEXT_INSTANCE": str(folder / str(port))}
    if stored:
        simulate = [WATTNEXT, "simulate", "tailoring", "--households", str(SIMULATED)]
        subprocess.run(simulate, env=environment, check=True, capture_output=True)
        multiply(path := folder / str(port) / "wattnext.sqlite", stored // SIMULATED)
        with closing(sqlite3.connect(path)) as database, database:  # so that their addresses stay
            database.execute("UPDATE mail SET due_at = '2999-01-01' WHERE kind = 'follow_up'")
    serve = [WATTNEXT, "serve", "--port", str(port)]
    return start(stack, serve, f"http://127.0.0.1:{port}/s/tailoring", folder, environment)


def otree(stack, folder, command):
    project, url = shutil.copytree(OTREE_PROJECT, folder / "otree"), "http://127.0.0.1:8100"
    project.chmod(0o700)
    environment = os.environ | {
        "OTREE_PRODUCTION": "1",
        "OTREE_AUTH_LEVEL": "STUDY",
        "OTREE_REST_KEY": "bench",
        "PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}",
    }
    reset = [command, "resetdb", "--noinput"]
    subprocess.run(reset, cwd=project, env=environment, check=True, capture_output=True)
    server = start(stack, [command, "prodserver", "127.0.0.1:8100"], url, project, environment)
    needed = WARM_UP + ROUNDS * JOURNEYS + len(AT_ONCE) * EACH
    session = {"session_config_name": "shop", "num_participants": needed}
    made = requests.post(f"{url}/api/sessions", json=session, headers={"otree-rest-key": "bench"})
    server.url = made.json()["session_wide_url"]
    return server


def spread(ratios):
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def main(command):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ours, full = wattnext(stack, folder, 8101), wattnext(stack, folder, 8102, STORED)
        servers = (ours, theirs := otree(stack, folder, Path(command).absolute()), full)
        for server in servers:
            server.cpu_a_journey(WARM_UP)
        rounds = [[server.cpu_a_journey(JOURNEYS) for server in servers] for _ in range(ROUNDS)]
        cpu = [statistics.median(each) for each in zip(*rounds, strict=True)]
        print("| | Wattnext | oTree | Ratio |\n|---|---|---|---|")
        ratio = spread([slow / fast for fast, slow, _ in rounds])
        print(f"| Server CPU for a journey | {cpu[0]:.0f} ms | {cpu[1]:.0f} ms | {ratio} |")
        for at_once in AT_ONCE:
            fast, slow = (server.slowest_percent(at_once) for server in (ours, theirs))
            label = f"A page's 99th percentile, {at_once} households at once"
            print(f"| {label} | {fast:,.0f} ms | {slow:,.0f} ms | {slow / fast:.1f} |")
        own, other = ours.megabytes(), theirs.megabytes()
        print(f"| Memory afterwards | {own:.0f} MiB | {other:.0f} MiB | {other / own:.1f} |")
        growth = spread([large / small for small, _, large in rounds])
        print(f"\nWith {STORED:,} households stored, a journey costs {growth} times as much.")


if __name__ == "__main__":
    main(*sys.argv[1:])
