"""Creating and opening studies."""

from pathlib import Path

import click

from webshop.cli.calibrate import FILE
from webshop.cli.files import copy_to_new_file
from webshop.cli.instance import open_instance


@click.group()
def study() -> None:
    """Create, open, brand, close and list studies."""


@study.command()
def designs() -> None:
    """Print the names of the built-in designs."""
    from webshop.designs import BUILTIN

    click.echo("\n".join(BUILTIN))


@study.command()
@click.argument("design")
@click.argument("file", type=click.Path(dir_okay=False))
def copy(design: str, file: str) -> None:
    """Write a built-in DESIGN to a new FILE, to edit."""
    from webshop.designs import design_path

    copy_to_new_file(design_path(design), file)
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
    created = create_study(content, name or path.stem, opened=opened)
    if opened:
        click.echo(f"'{created.name}' is open at /s/{created.name}")
    else:
        click.echo(f"'{created.name}' is a draft. Open it with: wattnext study open {created.name}")


@study.command("open")
@click.argument("name")
def open_(name: str) -> None:
    """Admit households to a draft or closed study."""
    from webshop.studies.lifecycle import open_study

    open_instance()
    click.echo(f"'{open_study(name).name}' is open at /s/{name}")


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
    from webshop.studies.lifecycle import all_studies

    open_instance()
    for each in all_studies():
        state = "closed" if each.closed_at else "open" if each.opened_at else "draft"
        click.echo(f"{each.name}: {state}, {each.enrolled} consented, {each.assigned} assigned")
