"""A questionnaire's scales, as a spreadsheet."""

from pathlib import Path

import click

from webshop.cli.files import copy_to_new_file, spreadsheet_form
from webshop.cli.instance import open_instance
from webshop.cli.reading import FILE, sheet_option


@click.group()
def questionnaire() -> None:
    """Download a questionnaire's scales, or load your own."""


@questionnaire.command()
@click.argument("study")
@click.argument("step")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def download(study: str, step: str, file: Path) -> None:
    """Write the scales of a STUDY's STEP to a new FILE, ending in .xlsx or .csv."""
    from webshop.designs.sheets.writing import spreadsheet
    from webshop.studies.lifecycle import find_study
    from webshop.studies.questionnaires import find_questionnaire

    form = spreadsheet_form(file)
    open_instance()
    design = find_study(study).design
    content = spreadsheet(find_questionnaire(design, step), design.languages, form)
    copy_to_new_file(content, str(file))
    click.echo(f"Edit {file}, then run: wattnext questionnaire load {study} {step} {file}")


@questionnaire.command()
@click.argument("study")
@click.argument("step")
@click.argument("file", type=FILE)
@sheet_option
def load(study: str, step: str, file: Path, sheet: str | None) -> None:
    """Put the statements in FILE in place of the scales of a draft STUDY's STEP."""
    from webshop.studies.lifecycle import find_study
    from webshop.studies.questionnaires import find_questionnaire, load_questionnaire

    open_instance()
    done, *notes = load_questionnaire(study, step, file, sheet)
    scales = find_questionnaire(find_study(study).design, step).scales
    click.echo("\n".join([done, *(f"  {scale.about}" for scale in scales), *notes]))
