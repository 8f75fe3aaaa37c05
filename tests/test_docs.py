import re
from dataclasses import fields

import click

from tests.support.programs import PROJECT
from webshop.cli import main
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
