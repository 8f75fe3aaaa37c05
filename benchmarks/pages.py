"""The server's CPU for every household page of every built-in design, beside the shop's.

usage: python -m benchmarks.pages [DESIGN ...]

Households walk the app in this process, each with a home of its own.
"""

import csv
import gc
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urljoin

import msgspec
from click.testing import CliRunner
from flask_compress.compat import compression
from werkzeug.datastructures import MultiDict

from benchmarks.walker import walk
from webshop.app import create_app
from webshop.cli import main as wattnext
from webshop.designs import BUILTIN, read_design
from webshop.models.database import db, transaction
from webshop.models.studies import study_named
from webshop.settings import Settings
from webshop.studies.lifecycle import create_study

SHOP = ("tailoring", "GET shop")
HOUSEHOLDS, SHOWN = 12, 8
ACCEPTED = {"Accept-Encoding": "zstd"}


class Site:
    def __init__(self, folder, measures):
        self.settings = Settings(instance=folder / "instance")
        self.app, self.seconds = create_app(self.settings), defaultdict(list)
        self.app.wsgi_app = self.timed(self.app.wsgi_app)
        if measures > 1:
            self.run("catalogue", "download", path := folder / "measures.csv")
            copy_measures(path, measures)
            self.run("catalogue", "upload", path, "--yes")

    def run(self, *arguments):
        environment = {"WATTNEXT_INSTANCE": str(self.settings.instance)}
        result = CliRunner().invoke(wattnext, list(map(str, arguments)), env=environment)
        assert result.exit_code == 0, result.output

    def timed(self, wsgi_app):
        def call(environ, start_response):
            began = time.thread_time()
            body = list(wsgi_app(environ, start_response))
            step = [*environ["PATH_INFO"].split("/"), "start"][3]
            self.seconds[f"{environ['REQUEST_METHOD']} {step}"].append(time.thread_time() - began)
            return body

        return call

    def open(self, name, arms):
        """As a preview, which skips the wait for a second visit and is otherwise the same."""
        design = read_design(BUILTIN[name])
        if not design.for_each_arm:
            copies = [
                msgspec.structs.replace(arm, name=f"{arm.name}-{n}")
                for n in range(1, arms)
                for arm in design.arms
            ]
            design = msgspec.structs.replace(design, arms=(*design.arms, *copies))
        with self.app.app_context():
            create_study(design, f"b-{name}")
            with transaction():
                study_named(f"b-{name}").preview_of = name
            db.session.close()

    def walk(self, name, seed):
        self.seconds.clear()
        client = self.app.test_client()

        def load(url, fields):
            send = client.get if fields is None else client.post
            reply = send(url, data=MultiDict(fields), headers=ACCEPTED)
            while reply.location:
                reply = client.get(url := urljoin(url, reply.location), headers=ACCEPTED)
            assert reply.status_code == 200, url
            zipped = reply.content_encoding
            return url, compression.zstd.decompress(reply.data) if zipped else reply.data

        walk(load, f"http://localhost/s/b-{name}", seed)
        return dict(self.seconds)


def copy_measures(path, times):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with path.open("a", encoding="utf-8", newline="") as file:
        for n in range(1, times):
            csv.DictWriter(file, list(rows[0])).writerows(
                row | {name: f"{row[name]}-{n}" for name in ("id", "title", "question")}
                for row in rows
            )


def measure(designs, measures=1, arms=1, households=HOUSEHOLDS):
    """Each page's milliseconds: the median household's, for its dearest request to that page."""
    found = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder), measures)
        for name in designs:
            site.open(name, arms)
            site.walk(name, seed=0)  # to warm up
        gc.collect()
        gc.freeze()  # as a worker does
        for seed in range(1, households + 1):  # in turn, so that a busy moment hits all alike
            for name in designs:
                for page, seconds in site.walk(name, seed).items():
                    found[name, page].append(1000 * max(seconds))
    return {page: statistics.median(times) for page, times in found.items()}


def main(*designs):
    designs = list(dict.fromkeys([SHOP[0], *(designs or BUILTIN)]))
    usual = measure(designs)
    larger = [measure(designs, households=3, **{size: 10}) for size in ("measures", "arms")]
    print("| Page | CPU | Times the shop's | With 10x the measures | With 10x the arms |")
    print("|---|---|---|---|---|")
    worst = sorted(usual, key=usual.get, reverse=True)
    for page in dict.fromkeys([*worst[:SHOWN], SHOP]):
        growth = " | ".join(f"{each[page] / usual[page]:.1f}x" for each in larger)
        ratio = usual[page] / usual[SHOP]
        print(f"| `{page[0]}`, {page[1]} | {usual[page]:.1f} ms | {ratio:.1f} | {growth} |")
    print(
        f"\nOf {len(usual)} pages, {sum(usual[p] > 3 * usual[SHOP] for p in usual)} cost over 3x."
    )
    for size, each in zip(("measures", "arms"), larger, strict=True):
        page = max(usual, key=lambda page: each[page] / usual[page])
        print(f"With 10x the {size}, {' '.join(page)} grows most: {each[page] / usual[page]:.1f}x.")


if __name__ == "__main__":
    main(*sys.argv[1:])
