"""Recommenders compared on a file of answers."""

import json
import textwrap
from pathlib import Path

import click

from webshop.cli.calibrate import FILE, answer_options
from webshop.cli.columns import aligned
from webshop.cli.progress import progress_bar

WIDTH = 100


@click.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print an object in place of the table.")
@answer_options
def evaluate(
    file: Path,
    as_json: bool,
    yes: tuple[str, ...],
    no: tuple[str, ...],
    missing: tuple[str, ...],
    ignore: tuple[str, ...],
    sheet: str | None,
) -> None:
    """Compare recommenders by cross-validation, on a CSV or xlsx FILE of people x items.

    --yes, --no, --missing and --ignore can each be given more than once.
    """
    from webshop.analysis.answers import read_answers
    from webshop.analysis.coding import Coding
    from webshop.analysis.evaluation import words
    from webshop.analysis.evaluation.sample import sample_of
    from webshop.tables import read_table

    read = read_answers(read_table(file, sheet), Coding(yes, no, missing), ignore)
    sample = sample_of(file.name, read)
    click.echo("\n".join([*sample.notes, "Tuning and comparing the recommenders."]), err=True)

    from webshop.analysis.evaluation.folds import cross_validate  # a refusal does not wait for it

    with progress_bar() as progress:
        results = cross_validate(sample.answers, progress=progress)
    if as_json:
        click.echo(json.dumps({name: result.metrics for name, result in results.items()}))
        return
    paragraphs = [
        words.overview(sample),
        textwrap.fill(words.verdict(results), WIDTH),
        aligned(words.figures(results)),
        textwrap.fill(words.HOW_TO_READ, WIDTH),
        aligned(words.differences(results)),
        textwrap.fill(words.UNCERTAINTY, WIDTH),
    ]
    click.echo("\n\n".join(paragraphs))
