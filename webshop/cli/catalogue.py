"""The site's measures, as a spreadsheet."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webshop.cli.files import copy_to_new_file, spreadsheet_form
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE, sheet_option

if TYPE_CHECKING:
    from webshop.catalogue.upload import Upload

yes_option = click.option("--yes", is_flag=True, help="Apply the changes without asking.")


@click.group()
def catalogue() -> None:
    """Download, edit and upload the measures."""


@catalogue.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def download(file: Path) -> None:
    """Write the site's measures to a new FILE, ending in .xlsx or .csv."""
    from webshop.studies.measures import spreadsheet

    form = spreadsheet_form(file)
    open_instance()
    with progress_bar():
        copy_to_new_file(spreadsheet(form), str(file))
    click.echo(f"Edit {file}, then run: wattnext catalogue upload {file}")


@catalogue.command()
@click.argument("file", type=FILE)
@sheet_option
@yes_option
def upload(file: Path, sheet: str | None, yes: bool) -> None:
    """Preview the measures in FILE, and use them in place of the site's."""
    from webshop.studies.measures import read_upload
    from webshop.tables import read_table

    table = read_table(file, sheet)
    open_instance()
    with progress_bar():
        read = read_upload(table)
    _offer(read, yes)


@catalogue.command()
@yes_option
def reset(yes: bool) -> None:
    """Preview the built-in measures, and go back to them."""
    from webshop.studies.measures import builtin_upload

    open_instance()
    _offer(builtin_upload(), yes)


def _offer(upload: "Upload", yes: bool) -> None:
    from webshop.models.database import db
    from webshop.studies.measures import changes, use_measures

    found = changes(upload)
    db.session.commit()  # hold no snapshot while someone reads
    for verb, measures in (("Added", found.added), ("Removed", found.removed)):
        for measure in measures:
            click.echo(f"{verb} {measure.id}: {measure.title}")
    for changed in found.changed:
        click.echo(f"Changed {changed.measure.id}:")
        for cell in changed.cells:
            click.echo(f"  {cell.column}: '{cell.old}' becomes '{cell.new}'")
    order = ", and the rows are in another order" if found.reordered else ""
    counts = f"{len(found.added)} added, {len(found.removed)} removed, {len(found.changed)} changed"
    click.echo("\n".join([f"{counts}{order}." if found else "No changes.", *found.notes]))
    if found and (yes or click.confirm("Use these measures?", abort=True)):
        with progress_bar():
            version = use_measures(upload)
        click.echo(
            f"The site has {len(upload.measures)} measure(s), on scale version {version.id}."
        )
