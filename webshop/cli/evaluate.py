"""Recommenders compared on a file of answers."""

import json
import textwrap
from pathlib import Path

import click

from webshop.cli.columns import aligned
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE, Reading, reading_options

WIDTH = 100


@click.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print an object in place of the table.")
@click.option(
    "--trait",
    "traits",
    multiple=True,
    metavar="COLUMN",
    help="A column of numbers that holds a trait. Repeat for more. Adds the models of people.",
)
@reading_options
def evaluate(file: Path, as_json: bool, traits: tuple[str, ...], reading: Reading) -> None:
    """Compare recommenders by cross-validation, on a CSV or xlsx FILE of people x items."""
    from webshop.analysis.evaluation import words
    from webshop.analysis.evaluation.sample import sample_of

    with progress_bar():
        sample = sample_of(file.name, reading.answers(file, traits))
    click.echo("\n".join([*sample.notes, "Tuning and comparing the recommenders."]), err=True)

    with progress_bar() as progress:
        from webshop.analysis.evaluation.folds import cross_validate  # no refusal waits for it

        results = cross_validate(sample.answers, traits=sample.traits, progress=progress)
    if as_json:
        click.echo(json.dumps({name: result.metrics for name, result in results.items()}))
        return
    paragraphs = [
        words.overview(sample),
        textwrap.fill(words.verdict(results), WIDTH),
        aligned(words.figures(results)),
        textwrap.fill(words.how_to_read(results), WIDTH),
        aligned(words.differences(results)),
        textwrap.fill(words.UNCERTAINTY, WIDTH),
    ]
    click.echo("\n\n".join(paragraphs))
