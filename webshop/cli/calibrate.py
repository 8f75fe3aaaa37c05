"""A scale from a file of answers."""

import json
from pathlib import Path
from typing import Literal

import click

from webshop.cli.files import write_file
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE, Reading, reading_options


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--method",
    type=click.Choice(["mml", "cml", "girth"], case_sensitive=False),
    default="mml",
    help="Marginal ML (the default), conditional ML, or girth as a second opinion.",
)
@click.option("--json", "as_json", is_flag=True, help="Print an object in place of the table.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write an HTML report, with a Wright map and item curves.",
)
@reading_options
def calibrate(
    file: Path,
    method: Literal["mml", "cml", "girth"],
    as_json: bool,
    out: Path | None,
    reading: Reading,
) -> None:
    """Estimate a Rasch scale from a CSV or xlsx FILE of people x items."""
    from webshop.analysis.calibration import calibrate_answers

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise click.ClickException("The report is a web page: give --out a name ending in .html.")
    with progress_bar():
        answers = reading.answers(file)
        calibration = calibrate_answers(file.name, answers, method)
    click.echo(
        json.dumps(calibration.as_object()) if as_json else "\n".join(calibration.as_lines())
    )
    for note in calibration.notes if as_json else []:
        click.echo(note, err=True)
    if out:
        with progress_bar():
            from webshop.analysis.scale_report import scale_report

            write_file(out, scale_report(calibration).encode())
        click.echo(f"Report: {out}", err=True)
