"""Exporting a study."""

from pathlib import Path

import click

from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar


@click.command()
@click.argument("study")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the files.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "xlsx", "sav"]),
    default="csv",
    show_default=True,
    help="CSV files, an Excel workbook, or SPSS files with labels.",
)
def export(study: str, out: Path, form: str) -> None:
    """Write a STUDY's tables, codebook and design."""
    open_instance()
    with progress_bar() as progress:
        from webshop.studies.downloads import export_study

        counts = export_study(study, out, form, progress)
    for name, rows in counts.items():
        click.echo(f"{out / name}: {rows:,} rows")
