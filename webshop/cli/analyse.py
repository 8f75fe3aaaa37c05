"""A study's report."""

from pathlib import Path
from typing import TextIO

import click

from webshop.cli.files import write_file
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("study")
@click.option("--out", type=FILE, default="report.html", show_default=True)
@click.option(
    "--model",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="A structural model in lavaan's notation, in place of the design's.",
)
def analyse(study: str, out: Path, model: TextIO | None) -> None:
    """Write a STUDY's results as one printable HTML page."""
    open_instance()
    with progress_bar() as progress:
        from webshop.studies.reports import study_report

        page = study_report(study, model.read(1_000_000) if model else None, progress)
    write_file(out, page.encode())
    click.echo(f"The report is in {out}")
