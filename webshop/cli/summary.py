"""A study's reach, reported savings and barriers."""

from pathlib import Path

import click

from webshop.cli.files import write_file
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.language import NAMES, SOURCE, Language


@click.command()
@click.argument("study")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Also as a web page.")
@click.option("--language", type=click.Choice(list(NAMES)), default=SOURCE, show_default=True)
def summary(study: str, out: Path | None, language: Language) -> None:
    """Print a STUDY's reach, reported savings and barriers."""
    from webshop.exports.summary import summarise
    from webshop.exports.summary_report import report
    from webshop.studies.lifecycle import find_study

    open_instance()
    found = find_study(study)
    with progress_bar():
        figures = summarise(found)
    click.echo(report(found, figures, language, "txt"))
    if out:
        write_file(out, report(found, figures, language, "html").encode())
