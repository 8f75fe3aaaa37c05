"""The manual names all that the product has, and all that it points to exists."""

import re
from dataclasses import fields

import click
import pytest

from tests.support.manual import DOCS, PAGES, prose
from tests.support.programs import PROJECT
from webshop.cli import main
from webshop.designs import BUILTIN
from webshop.recommenders import INTAKES, RANKERS, RERANKERS
from webshop.settings import Settings

COMMANDS_PAGE = PAGES["docs/commands.md"]
SOURCES = ["webshop", "rasch", "templates", "static", "benchmarks", "tests", "docs/deploy"]


def commands(group=main, prefix="wattnext"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}", options(" ".join(" ".join(p.opts) for p in command.params))


def options(text):
    return set(re.findall(r"--[a-z-]+", text))


def quoted(text):
    return re.findall(r"`([^`]+)`", prose(text))


def test_every_command_option_and_setting_is_documented():
    missing = [f"WATTNEXT_{field.name.upper()}" for field in fields(Settings)]
    missing = [name for name in missing if f"`{name}`" not in COMMANDS_PAGE]
    shared = {each for each in quoted(COMMANDS_PAGE) if each.startswith("--")}
    for name, wanted in commands():
        usage = " ".join(
            each for each in quoted(COMMANDS_PAGE) if f"{each} ".startswith(f"{name} ")
        )
        shown = options(usage) | shared
        missing += [f"{name} {option}" for option in wanted - shown] if usage else [name]
    assert missing == []


def test_every_command_in_running_text_exists_with_its_options():
    known = dict(commands())
    for page, text in PAGES.items():
        for usage in quoted(text):
            if named := re.match(r"(?:\.venv/bin/)?(wattnext .+)", usage):
                found = [name for name in known if f"{named[1]} ".startswith(f"{name} ")]
                assert found, f"{page}: {usage}"
                assert options(usage) <= known[found[0]], f"{page}: {usage}"


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("docs/designs.md", BUILTIN),
        ("docs/reference/recommenders.md", RANKERS | RERANKERS | INTAKES),
    ],
    ids=["designs", "parts"],
)
def test_every_design_and_part_of_an_arm_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[page]] == []


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(path.read_text("utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def resolves(path, anchor):
    return path.exists() and (not anchor or anchors(path).count(anchor) == 1)


def links(page):
    text = prose(page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        yield (page.parent / file).resolve() if file else page, anchor


def test_every_link_leads_to_a_file_and_one_heading():
    pages = [PROJECT / page for page in [*PAGES, "CHANGELOG.md"]]
    assert [(page, link) for page in pages for link in links(page) if not resolves(*link)] == []


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [PROJECT.resolve() / "README.md"]
    while waiting:
        reached.add(page := waiting.pop())
        waiting += {path for path, _ in links(page) if path.suffix == ".md"} - reached
    assert set(DOCS.resolve().rglob("*.md")) - reached == set()


def test_every_page_that_the_source_names_exists():
    files = [file for folder in SOURCES for file in (PROJECT / folder).rglob("*")]
    files += [PROJECT / name for name in ("Makefile", "pyproject.toml")]
    named = [
        (file, page, anchor)
        for file in files
        if file.is_file() and file.suffix != ".pyc"
        for page, anchor in re.findall(
            r"(?<![\w/])(docs/[\w/-]+\.md)#?([\w-]*)", file.read_text("utf-8", errors="ignore")
        )
    ]
    assert named
    assert [each for each in named if not resolves(PROJECT / each[1], each[2])] == []


def test_every_source_file_that_the_manual_names_exists():
    text = "\n".join(PAGES.values())
    paths = re.findall(rf"(?<![\w/.])(?:{'|'.join(SOURCES)})/[\w/.-]*[\w/]", text)
    modules = re.findall(r"-m ((?:tests|benchmarks)\.[\w.]+)", text)
    paths += [f"{module.replace('.', '/')}.py" for module in modules]
    missing = {path for path in paths if not any(PROJECT.glob(f"{path.rstrip('/')}*"))}
    assert missing == {"webshop/recommenders/carbon.py"}  # which the reader is told to write
