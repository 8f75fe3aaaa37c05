"""What the timings share: sizes, sites of each size, and the table, worst first."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
import time
import tracemalloc
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import numpy as np
from click.testing import CliRunner
from threadpoolctl import threadpool_limits

import rasch
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.writing import as_rows
from webshop.cli import main as cli
from webshop.cli.simulate import ORIGINAL
from webshop.designs import BUILTIN, design_toml, read_design
from webshop.designs.procedure import Recruiting

SIMULATED = 500
WALKED = 125  # households that take the real journey in `sites`, whose rows are then copied
WATTNEXT = Path(sys.executable).with_name("wattnext")
EFFECTS = [word for effect in ORIGINAL for word in ("--effect", effect)]
TABLES = (
    "household participant address trial answer judgement choice event response field_answer "
    "follow_up report mail"
)
NUMBERS = ("id", "household_id", "participant_id", "trial_id", "follow_up_id", "number")
UNIQUE_TEXTS = ("token", "browser_key", "message_key", "folded", "code", "external_id")
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
# A process inherits its parent's peak memory, so a small one starts it.
LAUNCHER = """import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{used.ru_utime + used.ru_stime} {used.ru_maxrss / 1024}")
sys.exit(bool(status))"""


class Size(NamedTuple):
    people: int = 500
    measures: int = 79
    arms: int = 4

    def tenfold(self, axis):
        return self._replace(**{axis: 10 * getattr(self, axis)})


USUAL = Size()


class Cost(NamedTuple):
    seconds: float  # of CPU
    mebibytes: float


def cost_of_python(*arguments, folder=None, **settings):
    """In a new process, on one thread, with bytecode kept as an installation keeps it."""
    ignored = ("WATTNEXT_", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    done = subprocess.run(
        [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments],
        env=inherited | ONE_THREAD | settings,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, (arguments, done.stderr)
    return Cost(*map(float, done.stdout.split()[-2:]))


def cost_of_call(call):
    """The least of three, after a call that warms up and one that counts the memory allocated."""
    with threadpool_limits(1):
        seconds = [_seconds(call)]
        tracemalloc.start()
        call()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        seconds += [_seconds(call) for _ in range(3 if seconds[0] < 1 else 1)]
    return Cost(min(seconds), peak / 2**20)


def _seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def print_table(heading, axes, cost, only=(), unit="s"):
    """`axes` says what each name's work grows with. Each gets a row for its dearest."""
    names = [name for name in axes if not only or any(part in name for part in only)]
    rows, factor = [], {"s": 1, "ms": 1000}[unit]
    for name in names:
        usual = cost(name, USUAL)
        tenfold = {axis: cost(name, USUAL.tenfold(axis)) for axis in axes[name].split()}
        print(name, *(f"{c.seconds:.3f}" for c in (usual, *tenfold.values())), file=sys.stderr)
        worst = max(tenfold.values(), default=usual)
        figures = [usual, *map(tenfold.get, Size._fields)]
        cells = [f"{each.seconds * factor:,.1f}" if each else "" for each in figures]
        cells.append(f"{worst.seconds / usual.seconds:.1f}" if tenfold else "")
        cells.append(f"{max(each.mebibytes for each in (usual, *tenfold.values())):,.0f}")
        rows.append((worst.seconds, f"| `{name}` | {' | '.join(cells)} |"))
    print(f"| {heading} | Usual, {unit} | People x 10 | Measures x 10 | Arms x 10 | Ratio | MiB |")
    print("|---" + "|--:" * 6 + "|")
    print(*(row for _, row in sorted(rows, reverse=True)), sep="\n", flush=True)


def wattnext(*arguments):
    return subprocess.run([WATTNEXT, *arguments], check=True, capture_output=True, text=True).stdout


def prepare(folder, *arguments):
    """A command that is not timed. It sees none of the user's settings."""
    settings = {name: None for name in os.environ if name.startswith("WATTNEXT_")}
    settings["WATTNEXT_INSTANCE"] = str(folder)
    result = CliRunner().invoke(
        cli, list(map(str, arguments)), env=settings, catch_exceptions=False
    )
    assert result.exit_code == 0, (arguments, result.output)
    return result.output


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
        # As real households, so that nothing takes a short cut.
        database.execute("UPDATE participant SET simulated = 0")
        database.execute(
            "UPDATE study SET enrolled = enrolled * :n, assigned = assigned * :n, "
            "simulation_json = NULL",
            {"n": copies},
        )


@contextmanager
def sites():
    """Gives a function from a size to a folder, which holds a site and files to give it.

    `main` is `tailoring`, and `visited` is `segments`: each has that many households. `draft` and
    `learner` are empty copies of them.
    """
    with TemporaryDirectory() as root:

        @cache
        def walked(measures, arms):
            return _walked(Path(root) / f"{measures}-{arms}", measures, arms)

        @cache
        def site(size):
            folder = Path(root) / "-".join(map(str, size))
            shutil.copytree(walked(size.measures, size.arms), folder)
            multiply(folder / "wattnext.sqlite", size.people // WALKED)
            _write_answers(folder, size)
            return folder

        yield site


def _walked(folder, measures, arms):
    folder.mkdir()
    _write(folder / "measures.csv", [list(_measures(1)[0]), *map(dict.values, _measures(measures))])
    prepare(folder, "catalogue", "upload", folder / "measures.csv", "--yes")
    design = read_design(BUILTIN["tailoring"])
    more = [
        msgspec.structs.replace(arm, name=f"{arm.name}-{copy}")
        for copy in range(arms // len(design.arms))
        for arm in design.arms
    ]
    toml = folder / "design.toml"
    toml.write_text(design_toml(msgspec.structs.replace(design, arms=tuple(more))), "utf-8")
    listed = msgspec.structs.replace(design, recruiting=Recruiting("personal"))
    (folder / "listed.toml").write_text(design_toml(listed), "utf-8")
    first, *others = _measures(measures)
    _write(folder / "edited.csv", [first, *map(dict.values, [first | {"why": "New."}, *others])])
    for source, filled, empty in ((toml, "main", "draft"), ("segments", "visited", "learner")):
        prepare(folder, "study", "create", source, "--name", empty)
        prepare(folder, "study", "create", source, "--name", filled, "--open")
        prepare(folder, "simulate", filled, "--households", WALKED, *EFFECTS * (source == toml))
    return folder


@cache
def _measures(count):
    """The built-in ones, and then copies of them."""
    rows = list(as_rows(builtin_catalogue()).values())
    copies = (
        row | {name: f"{row[name]}-{copy}" for name in ("id", "title", "question") if copy}
        for copy in range(count // len(rows) + 1)
        for row in rows
    )
    return list(copies)[:count]


def _write_answers(folder, size):
    measures, random = _measures(size.measures), np.random.default_rng(1)
    ids, difficulty = [m["id"] for m in measures], [float(m["difficulty"]) for m in measures]
    # Unlike the catalogue's own, so that there is something to learn.
    shifted = np.add(difficulty, random.normal(size=len(ids)))
    answers = rasch.simulate(random.normal(size=size.people), shifted / 2, random).astype(int)
    traits = random.normal(size=(size.people, 2)).round(2)
    _write(folder / "answers.csv", [ids, *answers])
    both = ([*own, *row] for own, row in zip(traits, answers, strict=True))
    _write(folder / "traits.csv", [["calm", "open", *ids], *both])
    _write(folder / "scale.csv", [("measure_id", "difficulty"), *zip(ids, difficulty, strict=True)])


def _write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
