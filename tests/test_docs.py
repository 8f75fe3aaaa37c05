import re
from dataclasses import fields
from textwrap import dedent
from types import SimpleNamespace

import click

from tests.support.desk import opened
from tests.support.programs import PROJECT
from webshop.catalogue import builtin_catalogue
from webshop.cli import main
from webshop.designs import BUILTIN
from webshop.recommenders import INTAKES, RANKERS, RERANKERS
from webshop.recommenders.listing import Ranker
from webshop.settings import Settings

OPERATING = (PROJECT / "docs/operating.md").read_text("utf-8")


def commands(group, prefix="wattnext"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}"


def test_every_command_and_setting_is_documented():
    names = [*commands(main), *(f"WATTNEXT_{field.name.upper()}" for field in fields(Settings))]
    assert [name for name in names if f"`{name}" not in OPERATING] == []


def test_every_design_and_part_of_an_arm_is_documented():
    for page, names in (("studies", BUILTIN), ("recommenders", RANKERS | RERANKERS | INTAKES)):
        text = (PROJECT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []


def test_the_page_on_adding_a_recommender_gives_a_ranker_that_works(local_site, monkeypatch):
    page = (PROJECT / "docs/adding-a-recommender.md").read_text("utf-8")
    module, line = map(dedent, re.findall(r"```python\n(.*?) *```", page, re.S))
    exec(module, vars(carbon := SimpleNamespace()))
    [(name, ranker)] = eval(f"{{{line}}}", {"Ranker": Ranker, "carbon": carbon}).items()
    monkeypatch.setitem(RANKERS, name, ranker)
    opened(local_site, "s", arms=[{"name": "own", "ranker": name, "length": 5}], analysis={})
    visitor = local_site.visitor().consent(study="s").answer()
    by_id = builtin_catalogue().by_id
    assert [by_id[measure].cost_high for measure in visitor.offered] == [0] * 5


def test_every_link_to_a_file_works():
    for page in [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_librarys_examples_run():
    blocks = re.findall(
        r"```python\n(.*?)```", (PROJECT / "docs/rasch.md").read_text("utf-8"), re.S
    )
    names = {}
    exec("\n".join(blocks), names)
    assert names["scale"].flags == {}
    assert len(names["answers"]) == 7
