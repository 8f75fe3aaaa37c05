"""Creating and opening studies."""

from functools import reduce
from pathlib import Path

import click

from webshop.cli.files import copy_to_new_file
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE


@click.group()
def study() -> None:
    """Design, open, recruit for and watch studies."""


@study.command()
def designs() -> None:
    """Print the names of the built-in designs."""
    from webshop.designs import BUILTIN

    click.echo("\n".join(BUILTIN))


@study.command()
@click.argument("design")
@click.argument("file", type=click.Path(dir_okay=False))
@click.option("--from-study", is_flag=True, help="DESIGN is the name of a study on this site.")
@click.option(
    "--add",
    multiple=True,
    type=click.Choice(["adult-check", "demographics", "debriefing"]),
    help="A ready-made step. Repeat for more.",
)
def copy(design: str, file: str, from_study: bool, add: tuple[str, ...]) -> None:
    """Write a built-in DESIGN, or a study's, to a new FILE, to edit."""
    from webshop.designs import design_path, design_toml, read_design, with_ready_made
    from webshop.studies.lifecycle import find_study

    if from_study or add:
        if from_study:
            open_instance()
        source = find_study(design).design if from_study else read_design(design_path(design))
        copy_to_new_file(design_toml(reduce(with_ready_made, add, source)).encode(), file)
    else:  # with its comments
        copy_to_new_file(design_path(design).read_bytes(), file)
    click.echo(f"Edit {file}, then run: wattnext study create {file}")


@study.command()
@click.argument("design")
@click.option("--name", help="The study's name, and the end of its link. Default: the design's.")
@click.option("--open", "opened", is_flag=True, help="Admit households at once.")
def create(design: str, name: str | None, opened: bool) -> None:
    """Create a study from a built-in DESIGN or a TOML file."""
    from webshop.designs import design_path, read_design
    from webshop.studies.lifecycle import create_study

    path = design_path(design)
    content = read_design(path)
    open_instance()
    with progress_bar():
        created = create_study(content, name or path.stem, opened=opened)
    if opened:
        click.echo(f"'{created.name}' is open at /s/{created.name}")
    else:
        click.echo(f"'{created.name}' is a draft. Open it with: wattnext study open {created.name}")
    _note_models(created.name)
    _warn_of_model(created.name)


@study.command()
@click.argument("name")
@click.argument("file", type=FILE)
def update(name: str, file: Path) -> None:
    """Replace a draft's design with FILE. Once open, only its target and codes can change."""
    from webshop.designs import read_design
    from webshop.studies.lifecycle import change_design

    design = read_design(file)
    open_instance()
    change_design(name, design)
    click.echo(f"'{name}' has the design in {file.name}")
    _note_models(name)
    _warn_of_model(name)


@study.command("open")
@click.argument("name")
def open_(name: str) -> None:
    """Admit households to a draft, paused or closed study."""
    from webshop.studies.lifecycle import open_study

    open_instance()
    with progress_bar():
        opened = open_study(name)
    click.echo(f"'{opened.name}' is open at /s/{name}")
    _note_models(name)


@study.command()
@click.argument("name")
def models(name: str) -> None:
    """Say whether each of a study's models has enough data, and what it needs."""
    open_instance()
    click.echo("\n".join(_model_notes(name)) or f"No arm of '{name}' has a model that learns.")


@study.command()
@click.argument("name")
def train(name: str) -> None:
    """Let an open study's rankers learn from the site's households now."""
    from webshop.studies.lifecycle import find_study
    from webshop.studies.train_people import train_now

    open_instance()
    with progress_bar():
        train_now(find_study(name))
    _note_models(name)


@study.command()
@click.argument("name")
def pause(name: str) -> None:
    """Ask new visitors to come back later."""
    from webshop.studies.lifecycle import pause_study

    open_instance()
    pause_study(name)
    click.echo(f"'{name}' is paused")


@study.command()
@click.argument("name")
@click.option(
    "--with-participants", is_flag=True, help="Also a closed study with all its data, for good."
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(name: str, with_participants: bool, yes: bool) -> None:
    """Delete a study that has no real participants."""
    from webshop.models.database import db
    from webshop.studies.lifecycle import delete_study, find_study, refuse_to_delete

    open_instance()
    if with_participants and not yes:
        refuse_to_delete(found := find_study(name), with_participants=True)
        db.session.commit()  # hold nothing while waiting for the answer
        question = f"Erase {found.participants:,} participant(s), and cancel their mail, for good?"
        click.confirm(question, abort=True)
    with progress_bar():
        delete_study(name, with_participants=with_participants)
    click.echo(f"'{name}' is deleted" + ". Backups still hold it." * with_participants)


@study.command()
@click.argument("name")
def close(name: str) -> None:
    """Admit no more households. Follow-ups still go."""
    from webshop.studies.lifecycle import close_study

    open_instance()
    close_study(name)
    click.echo(f"'{name}' is closed")


@study.command()
@click.argument("name")
def front(name: str) -> None:
    """Make the site's own address lead to this study."""
    from webshop.studies.lifecycle import put_in_front

    open_instance()
    put_in_front(name)
    click.echo(f"/ now leads to /s/{name}")


@study.command()
@click.argument("study_name", metavar="STUDY")
@click.option("--name", help="Who offers it, at the top of each page and mail.")
@click.option("--contact", help="A phone number, address or opening hours, on one line.")
@click.option("--logo", type=FILE, help="A PNG, JPEG, WebP, GIF or SVG file.")
@click.option("--subsidy", nargs=2, multiple=True, metavar="LABEL URL", help="On every plan.")
@click.option(
    "--support", nargs=2, multiple=True, metavar="LABEL URL", help="For a home in hardship."
)
@click.option("--clear", is_flag=True, help="First remove all that was set before.")
def organiser(
    study_name: str,
    name: str | None,
    contact: str | None,
    logo: Path | None,
    subsidy: tuple[tuple[str, str], ...],
    support: tuple[tuple[str, str], ...],
    clear: bool,
) -> None:
    """Show or change who offers a STUDY. What you leave out stays as it is."""
    from webshop.language import say
    from webshop.studies.organiser import change_organiser

    def links(pairs: tuple[tuple[str, str], ...]) -> list[dict[str, str]] | None:
        return [{"label": label, "url": url} for label, url in pairs] or None

    given = {"name": name, "contact": contact, "subsidies": links(subsidy), "help": links(support)}
    changes: dict[str, object] = {key: value for key, value in given.items() if value is not None}
    open_instance()
    result = change_organiser(study_name, changes, logo, clear=clear)
    click.echo(f"Name: {result.name}\nContact: {result.contact}")
    click.echo(f"Logo: {'yes' if result.logo else 'no'}")
    for kind, each in (("Subsidy", result.subsidies), ("Support", result.help)):
        for link in each:
            click.echo(f"{kind}: {say(link.label)}, {link.url}")


@study.command("list")
def list_() -> None:
    """Print each study, with how many have consented and been assigned."""
    from webshop.models.studies import all_studies

    open_instance()
    for each in all_studies():
        click.echo(
            f"{each.name}: {each.state}, {each.participants} consented, {each.assigned} assigned"
        )


def _note_models(name: str) -> None:
    for note in _model_notes(name):
        click.echo(note)


def _model_notes(name: str) -> list[str]:
    from webshop.exports.about import space_notes
    from webshop.studies.lifecycle import find_study
    from webshop.studies.readiness import readiness, when_it_learns

    found = find_study(name)
    with progress_bar():
        rankers = [f"Ranker {each.ranker}: {each.words}" for each in readiness(found)]
    return [*space_notes(found), *rankers, *([when_it_learns(found)] if rankers else [])]


def _warn_of_model(name: str) -> None:
    from webshop.studies.lifecycle import find_study
    from webshop.studies.structural_model import model_warning

    if warning := model_warning(find_study(name)):
        click.secho(f"{warning} Mend or remove analysis.model.", fg="red", err=True)
