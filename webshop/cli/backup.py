"""A copy of everything, and the way back."""

from pathlib import Path

import click

from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.settings import Settings

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=FILE)
def backup(file: Path) -> None:
    """Copy the whole site to FILE. The site can keep running."""
    from webshop.backup.make import back_up

    with progress_bar():
        contents = back_up(Settings.from_environment(), file)
    click.echo(f"Backed up to {file}: {contents}.")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Replace a site that holds data. A copy is kept.")
def restore(file: Path, replace: bool) -> None:
    """Bring the whole site back from FILE. Stop the site first."""
    from webshop.backup.restore import restore_site
    from webshop.studies.after_restore import repeat_wishes

    with progress_bar():
        contents, kept = restore_site(Settings.from_environment(), file, replace)
    click.echo(f"Restored from {file}: {contents}.")
    if kept:
        open_instance()
    with progress_bar():
        repeated = repeat_wishes(kept) if kept else None
    if repeated is not None:
        click.echo(
            f"As they asked since the backup: {repeated['erase']} erased again, "
            f"and the mail of {repeated['stop']} stopped again."
        )
    else:
        click.echo("Anyone who withdrew or stopped their mail after this backup is back.")
    if kept:
        click.echo(f"What it replaced is kept as {kept}")
