"""The prices, emission factors and reference homes that the site uses."""

from pathlib import Path

import click

from webshop.cli.files import copy_to_new_file
from webshop.cli.instance import open_instance
from webshop.cli.reading import FILE


@click.group()
def homes() -> None:
    """Replace the prices, emission factors and reference homes."""


@homes.command()
@click.argument("file", type=click.Path(dir_okay=False))
def copy(file: str) -> None:
    """Write the built-in Dutch figures to a new FILE, to edit."""
    from webshop.catalogue import BUILTIN_HOMES

    copy_to_new_file(BUILTIN_HOMES.read_bytes(), file)
    click.echo(f"Edit {file}, then run: wattnext homes import {file}")


@homes.command("import")
@click.argument("file", type=FILE)
def import_(file: Path) -> None:
    """Use the figures in FILE from now on."""
    from webshop.catalogue.reading import read_homes
    from webshop.studies.versions import site_catalogue, use_homes

    open_instance()
    use_homes(read_homes(file, site_catalogue().measures))
    click.echo(
        f"New studies use {file.name}, and so do new households in studies that follow the latest "
        "scale, such as advice. Plans that were already made keep their figures."
    )
