"""The latent space that arms use, and its versions."""

from pathlib import Path

import click

from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE, Reading, reading_options

ATTRIBUTES = "attributes"


@click.group()
def space() -> None:
    """Train and choose the latent space of measures."""


@space.command()
@click.argument("file", type=FILE, required=False)
@reading_options
def train(file: Path | None, reading: Reading) -> None:
    """Make a new version from the site's real households, or from a FILE of people x measures."""
    from webshop.studies.table_evidence import table_evidence
    from webshop.studies.train import train_space
    from webshop.studies.versions import site_catalogue
    from webshop.tables import read_table

    if not file and reading != Reading():
        raise click.ClickException("Those options say how to read a FILE, and you gave none.")
    with progress_bar():
        table = read_table(file, reading.sheet) if file else None
    open_instance()
    with progress_bar():
        catalogue, coding = site_catalogue(), reading.coding
        evidence = table_evidence(table, coding, reading.ignore, catalogue) if table else None
        outcome = train_space(evidence)
    click.echo(outcome)


@space.command("list")
def list_() -> None:
    """Print each version, and the studies that use it."""
    from webshop.studies.spaces import all_spaces

    open_instance()
    for each in all_spaces():
        line = f"{each.id or ATTRIBUTES}: {each.origin}" + f", {each.made}" * bool(each.made)
        line += f"; used by {', '.join(each.studies)}" * bool(each.studies)
        click.echo(line + "; new studies get this" * each.is_chosen)


@space.command()
@click.argument("version")
def use(version: str) -> None:
    """Give new studies another VERSION: its number, or 'attributes'."""
    from webshop.exports.about import space_note
    from webshop.studies.spaces import use_space

    try:
        number = None if version.lower() == ATTRIBUTES else click.IntRange(1, 2**31 - 1)(version)
    except click.BadParameter:
        raise click.ClickException(f"Give a version's number, or '{ATTRIBUTES}'.") from None
    open_instance()
    use_space(number)
    click.echo(f"For new studies, until the next training:\n{space_note(number)}")
