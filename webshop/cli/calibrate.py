"""A scale from a file of answers."""

import json
from pathlib import Path
from typing import Literal

import click

from webshop.cli.options import together

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
sheet_option = click.option("--sheet", help="Which sheet, where a workbook has several tables.")
# How to read a table of answers.
answer_options = together(
    click.option("--yes", multiple=True, metavar="VALUE", help="A value that means yes."),
    click.option("--no", multiple=True, metavar="VALUE", help="A value that means no."),
    click.option("--missing", multiple=True, metavar="VALUE", help="A value that means missing."),
    click.option("--ignore", multiple=True, metavar="COLUMN", help="A column that is not an item."),
    sheet_option,
)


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
@answer_options
def calibrate(
    file: Path,
    method: Literal["mml", "cml", "girth"],
    as_json: bool,
    out: Path | None,
    yes: tuple[str, ...],
    no: tuple[str, ...],
    missing: tuple[str, ...],
    ignore: tuple[str, ...],
    sheet: str | None,
) -> None:
    """Estimate a Rasch scale from a CSV or xlsx FILE of people x items.

    --yes, --no, --missing and --ignore can each be given more than once.
    """
    from webshop.analysis.answers import read_answers
    from webshop.analysis.calibration import calibrate_answers
    from webshop.analysis.coding import Coding
    from webshop.tables import read_table

    if out and out.suffix.lower() not in (".html", ".htm"):
        raise click.ClickException("The report is a web page: give --out a name ending in .html.")
    answers = read_answers(read_table(file, sheet), Coding(yes, no, missing), ignore)
    calibration = calibrate_answers(file.name, answers, method)
    click.echo(
        json.dumps(calibration.as_object()) if as_json else "\n".join(calibration.as_lines())
    )
    for note in calibration.notes if as_json else []:
        click.echo(note, err=True)
    if out:
        from webshop.analysis.scale_report import scale_report

        try:
            out.write_text(scale_report(calibration), "utf-8")
        except OSError as error:
            raise click.ClickException(f"Cannot write {out}: {error.strerror}.") from None
        click.echo(f"Report: {out}", err=True)
