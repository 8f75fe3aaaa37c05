"""The manual's commands and examples, run page by page on a new site."""

import re
import shlex
from itertools import groupby
from pathlib import Path
from types import SimpleNamespace

import click
import numpy as np
import pytest
import xlsxwriter
from click.testing import CliRunner
from PIL import Image

from tests.space.population import MEASURES, Population, as_csv
from tests.support.desk import opened
from tests.support.manual import FENCED, PAGES, blocks, pages_with
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.cli import main
from webshop.designs import BUILTIN, read_design
from webshop.recommenders import RANKERS
from webshop.recommenders.listing import Ranker
from webshop.simulation.assumptions import read_assumptions
from webshop.simulation.planning.question import read_question

RECOMMENDER = "docs/adding-a-recommender.md"
SLOW = {"analyse", "evaluate", "power", "simulate"}
# What the manual shows and these tests do not run. tests/slow installs the project, serves it,
# and puts it behind the manual's nginx configuration.
LEFT_OUT = {
    "needs root or a network": {
        *("apt-get", "cd", "certbot", "curl", "git", "install", "nano", "nginx", "rm"),
        *("runuser", "sed", "systemctl", "useradd"),
    },
    "installs": {"make", "micromamba", "pip", "py", "python3"},
    "is a benchmark or a test": {"pytest", "python"},
}


def shell_commands(page, language="sh"):
    """Each as its words, with the program's folder left off."""
    for line in "".join(blocks(page, language)).replace("\\\n", "").splitlines():
        words = shlex.split(line.replace("\\", "/"), comments=True)
        for joins, command in groupby(words, lambda word: word == "&&"):
            if not joins:
                program, *arguments = command
                yield [Path(program).name, *arguments]


def wattnext_commands(page, language="sh"):
    return [rest for program, *rest in shell_commands(page, language) if program == "wattnext"]


def answers(people, items):
    """Simulated, of the first measures."""
    return Population(0.9).table(people, len(MEASURES))[:, :items]


def write_workbook(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([MEASURES[:8], *answers(60, 8).tolist()]):
            sheet.write_row(number, 0, row)


def write_coded(path, yes, no, **others):
    rows = [[*np.where(row, yes, no), *others.values()] for row in answers(60, 8)]
    path.write_text("".join(",".join(row) + "\n" for row in [[*MEASURES[:8], *others], *rows]))


def write_with_traits(path):
    traits = np.random.default_rng(1).integers(2, 8, (80, 2))
    table = np.column_stack([answers(80, 12), traits])
    header = ",".join([*MEASURES[:12], "openness", "thrift"])
    np.savetxt(path, table, "%d", ",", header=header, comments="")


def write_scale(path):
    rows = starting_scale(builtin_catalogue()).difficulty.items()
    path.write_text("measure_id,difficulty\n" + "".join(f"{m},{d + 0.4}\n" for m, d in rows))


# The files that the manual takes its reader to have.
SAMPLES = {
    "logo.png": lambda path: Image.new("RGB", (80, 40), "green").save(path),
    "answers.xlsx": write_workbook,
    "answers.csv": lambda path: path.write_bytes(as_csv(answers(80, 12), MEASURES[:12])),
    "people.csv": write_with_traits,
    "survey.csv": lambda path: path.write_bytes(as_csv(Population(0.9).table(200))),
    "qualtrics.csv": lambda path: write_coded(path, "1", "2", gender="3"),
    "ticks.csv": lambda path: write_coded(path, "x", ""),
    "published.csv": write_scale,
    "traits.csv": lambda path: path.write_text(*blocks("docs/reference/desk.md", "csv")),
}


def enrol(site):
    for name, said in (("ann", "yes"), ("bob", "no")):
        visitor = site.visitor().consent(f"{name}@example.org").answer([said, "no", "yes"] * 5)
        assert visitor.finish().step == "plan"


def enrol_enough_for_a_space(site):
    opened(site, "all", "calibration", steps=[{"kind": "questions", "count": 79}])
    for row in answers(100, len(MEASURES)):
        visitor = site.visitor().consent(study="all")
        said = dict(zip(MEASURES, np.where(row, "yes", "no").tolist(), strict=True))
        visitor.submit({name: said[name.removeprefix("answer-")] for name in visitor.radio_names})


# The households that a page takes the site to have.
HOUSEHOLDS = {
    "docs/deploy.md": enrol,
    "docs/scale.md": enrol,
    "docs/reference/learning.md": enrol_enough_for_a_space,
    "docs/reference/operations.md": enrol,
}


def with_commands():
    for page in PAGES:
        if names := {command[0] for command in wattnext_commands(page)}:
            yield pytest.param(page, marks=[pytest.mark.slow] if names & SLOW else [])


@pytest.mark.parametrize("page", list(with_commands()))
def test_a_pages_commands_work_in_their_order(page, local_site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page in HOUSEHOLDS:
        HOUSEHOLDS[page](local_site)
    for command in wattnext_commands(page):
        for name in SAMPLES.keys() & set(command):
            SAMPLES[name](tmp_path / name)
        if command[0] == "restore":  # the page has just switched to an empty database
            local_site = local_site.with_settings(instance=tmp_path / "moved")
        result = CliRunner().invoke(
            main, command, input="y\n", env=local_site.environment, catch_exceptions=False
        )
        assert result.exit_code == 0, f"{shlex.join(command)}: {result.output}"
        for written in re.findall(r"--(?:out|qr) (\S+)", " ".join(command)):
            assert Path(written).stat().st_size


def test_what_is_not_run_is_listed():
    kinds = {kind for text in PAGES.values() for kind, _ in FENCED.findall(text)}
    assert kinds == {"sh", "python", "toml", "csv", "json", "bat", "cron"}
    shown = {
        command[0]
        for page in PAGES
        for language in ("sh", "bat")
        for command in shell_commands(page, language)
    }
    assert shown - set().union(*LEFT_OUT.values()) == {"wattnext"}


def test_the_commands_for_windows_and_cron_parse():
    [windows] = wattnext_commands("README.md", "bat")
    [cron] = blocks("docs/deploy.md", "cron")
    nightly = shlex.split(re.sub(r"\$\(.*\)", "Mon", cron).partition("/wattnext ")[2])
    for name, *arguments in (windows, nightly):
        command = main.get_command(click.Context(main), name)
        assert command.make_context(name, arguments).params


def test_each_designs_options_for_power_plan_for_its_primary_outcome():
    """Only the question is read: the plans themselves take minutes."""
    page = PAGES["docs/reference/simulation.md"]
    rows = dict(re.findall(r"^\| `([a-z-]+)` \| `(--effect .+)` \|$", page, re.M))
    assert BUILTIN.keys() - rows.keys() == {"advice", "calibration", "tailoring"}
    power = main.get_command(click.Context(main), "power")
    for name, options in rows.items():
        design = read_design(BUILTIN[name])
        given = power.make_context("power", [name, *options.split()]).params
        question = read_question(design, read_assumptions(design, {}, list(given["effect"])))
        assert question.outcome == design.analysis.primary_outcome


@pytest.mark.parametrize("page", pages_with("toml"))
def test_a_pages_design_opens_and_gives_a_household_its_questions(page, local_site, tmp_path):
    for number, design in enumerate(blocks(page, "toml")):
        (file := tmp_path / f"own-{number}.toml").write_text(design, "utf-8")
        local_site.run("study", "create", file, "--open")
        assert local_site.visitor().consent(study=file.stem).step == "questions"


def run_python(page):
    exec("\n".join(blocks(page, "python")), names := {})
    return SimpleNamespace(**names)


def test_each_page_with_python_has_its_test_below():
    assert pages_with("python") == [RECOMMENDER, "docs/rasch.md", "docs/reference/libraries.md"]


def test_the_rasch_examples_recover_their_difficulties():
    ran = run_python("docs/rasch.md")
    assert ran.scale.flags == {}
    assert ran.scale.difficulty == pytest.approx(ran.truth, abs=0.5)
    assert len(ran.answers) == 7


def test_the_sem_example_finds_its_indirect_effect():
    estimates = run_python("docs/reference/libraries.md").fit.estimates.set_index("label")
    assert estimates.loc["indirect", "ci.lower"] < 0.5 < estimates.loc["indirect", "ci.upper"]


def test_the_page_on_adding_a_recommender_gives_a_ranker_that_works(local_site, monkeypatch):
    module, line = blocks(RECOMMENDER, "python")
    exec(module, vars(carbon := SimpleNamespace()))
    [(name, ranker)] = eval(f"{{{line}}}", {"Ranker": Ranker, "carbon": carbon}).items()
    monkeypatch.setitem(RANKERS, name, ranker)
    opened(local_site, "s", arms=[{"name": "own", "ranker": name, "length": 5}], analysis={})
    visitor = local_site.visitor().consent(study="s").answer()
    by_id = builtin_catalogue().by_id
    assert [by_id[measure].cost_high for measure in visitor.offered] == [0] * 5
