"""CPU time of every command, start-up included, at a usual size and at ten times that.

usage: python -m benchmarks.commands [PART_OF_A_NAME ...]

Those in LONG run only when they are named. SQLite only.
"""

import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from tempfile import TemporaryDirectory

import click

from benchmarks.timing import EFFECTS, cost_of_python, prepare, print_table, sites
from webshop.cli import main as cli

NOT_TIMED = {
    "serve": "runs until it is stopped",
    "demo": "is `simulate`, and then `serve`",
    "run-job": "does for the desk what another command does",
}
# What each one's work grows with.
COMMANDS = {
    "account add second": "",
    "account list": "",
    "account remove first": "",
    "account reset first": "",
    "analyse main": "people measures arms",
    "backup new.backup": "people",
    "calibrate answers.csv --out scale.html": "people measures",
    "catalogue download new.xlsx": "measures",
    "catalogue reset --yes": "measures",
    "catalogue upload edited.csv --yes": "measures",
    "evaluate answers.csv": "people",
    "export main --out csv": "people measures arms",
    "export main --out sav --format sav": "people",
    "export main --out xlsx --format xlsx": "people",
    "homes copy new.toml": "",
    "homes import homes.toml": "measures",
    "log": "",
    "participant data 1 --out own.json": "people",
    "participant erase 1 --yes": "people",
    "participant exclude main 1 --reason test": "people",
    "participant flagged main": "people",
    "participant include main 2": "people",
    "participant stop-mail 1": "people",
    f"power draft {' '.join(EFFECTS[:2])}": "",
    "questionnaire download main experience new.xlsx": "",
    "questionnaire load draft experience scales.xlsx": "",
    "restore site.backup --replace": "people",
    "scale import scale.csv --ability-mean 0 --ability-sd 1": "measures",
    "scale list": "people",
    "scale recalibrate": "people measures",
    "scale show 1": "measures",
    "send-due": "people",
    "send-test someone@example.org": "",
    "setup --organiser Us --contact Here": "",
    "simulate draft --households {tenth}": "people measures arms",
    "space list": "",
    "space train": "people",
    "space train answers.csv": "people",
    "space use attributes": "",
    "study close main": "people",
    "study copy tailoring new.toml": "",
    "study create design.toml --name new": "arms",
    "study delete visited --with-participants --yes": "people",
    "study designs": "",
    "study ethics main --out pack.html": "measures arms",
    "study front main": "",
    "study links listed --make {people} --out links.csv": "people",
    "study list": "people",
    "study models learner": "people",
    "study open learner": "people measures",
    "study organiser main --name Us": "",
    "study pause main": "",
    "study preview main": "arms",
    "study status main": "people arms",
    "study train learner": "people",
    "study update draft design.toml": "arms",
    "summary main --out summary.html": "people",
}
LONG = {
    "evaluate traits.csv --trait calm --trait open": "people",
    f"power draft --seed 1 {' '.join(EFFECTS[:2])}": "measures arms",
    "power learner --effect hybrid:chosen=0.3": "",
}
FIRST = {
    "account list": "account add first",
    "account remove": "account add first",
    "account reset": "account add first",
    "homes import": "homes copy {folder}/homes.toml",
    "participant include": "participant exclude main 2 --reason test",
    "questionnaire load": "questionnaire download main experience {folder}/scales.xlsx",
    "restore": "backup {folder}/site.backup",
    "study delete": "study close visited",
    "study links": "study create {folder}/listed.toml",
    "study train": "study open learner",
}
HEAVY_IMPORTS = "import pandas, scipy, flask"


def names_in(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from names_in(command, f"{prefix}{name} ")
        else:
            yield prefix + name


def not_covered():
    lines = [f"{line} " for line in (*COMMANDS, *NOT_TIMED)]
    return [name for name in names_in(cli) if not any(x.startswith(f"{name} ") for x in lines)]


def cost_of_command(line, source, size):
    with TemporaryDirectory() as folder:
        shutil.copytree(source, folder, dirs_exist_ok=True)
        for start, first in FIRST.items():
            if line.startswith(start):
                prepare(folder, *(word.format(folder=folder) for word in first.split()))
        if line == "send-due":
            _queue_mail(folder, size.people // 10)
        words = shlex.split(line.format(people=size.people, tenth=size.people // 10))

        return cost_of_python("-m", "webshop", *words, folder=folder, WATTNEXT_INSTANCE=folder)


def _queue_mail(folder, count):
    with closing(sqlite3.connect(f"{folder}/wattnext.sqlite")) as database, database:
        database.execute(
            "INSERT OR REPLACE INTO address SELECT id, id || '@example.org', 0, "
            "id || '@example.org' FROM participant WHERE address_given_at IS NOT NULL"
        )
        some = "SELECT id FROM mail WHERE kind = 'plan' LIMIT ?"
        database.execute(f"UPDATE mail SET sent_at = NULL WHERE id IN ({some})", [count])


def main(*only):
    if missing := not_covered():
        sys.exit(f"These commands are not timed: {', '.join(missing)}")
    own, heavy = (
        min(cost_of_python(*arguments).seconds for _ in range(3))
        for arguments in (("-m", "webshop", "--help"), ("-c", HEAVY_IMPORTS))
    )
    print(f"`--help` takes {own:.2f} s, and `{HEAVY_IMPORTS}` {heavy:.2f} s: {own / heavy:.2f}.\n")
    with sites() as site:
        print_table(
            "Command",
            COMMANDS | (LONG if only else {}),
            lambda line, size: cost_of_command(line, site(size), size),
            only,
        )
    print("\nNot timed:", "; ".join(f"`{name}` {why}" for name, why in NOT_TIMED.items()) + ".")


if __name__ == "__main__":
    main(*sys.argv[1:])
