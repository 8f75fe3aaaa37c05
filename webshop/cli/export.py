"""Exporting a study."""

from pathlib import Path

import click

from webshop.cli.instance import open_instance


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
    from webshop.studies.downloads import export_study

    open_instance()
    for name, rows in export_study(study, out, form).items():
        click.echo(f"{out / name}: {rows:,} rows")
