"""The site's own scale, and its versions."""

from pathlib import Path

import click

from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.reading import FILE, sheet_option


@click.group()
def scale() -> None:
    """Recalibrate, import and inspect the site's scale."""


@scale.command()
@click.option(
    "--unattended",
    is_flag=True,
    help="As the scheduler does: screen every study's households, and keep the present version "
    "if the new one fails its checks.",
)
def recalibrate(unattended: bool) -> None:
    """Make a new version from the site's real answers."""
    from webshop.studies.recalibrate import NothingNew, recalibrate_unattended
    from webshop.studies.recalibrate import recalibrate as by_hand

    open_instance()
    try:
        with progress_bar():
            version = recalibrate_unattended() if unattended else by_hand()
    except NothingNew as nothing:
        if not unattended:
            raise
        click.echo(nothing)
    else:
        _show(version.id)


@scale.command("import")
@click.argument("file", type=FILE)
@click.option(
    "--ability-mean",
    type=click.FloatRange(-10, 10),
    required=True,
    help="Mean ability on that scale. It is 0 only if the scale was centred on its people.",
)
@click.option(
    "--ability-sd", type=click.FloatRange(0.1, 10), required=True, help="The SD of ability on it."
)
@sheet_option
def import_(file: Path, ability_mean: float, ability_sd: float, sheet: str | None) -> None:
    """Make a new version from a FILE with columns measure_id, difficulty and, if known, se."""
    from webshop.studies.import_scale import import_scale
    from webshop.tables import read_table

    table = read_table(file, sheet)
    open_instance()
    _show(import_scale(table, ability_mean, ability_sd).id)


@scale.command("list")
def list_() -> None:
    """Print each version, and the studies that use it."""
    from webshop.models.studies import all_studies
    from webshop.studies.attempts import last_attempt
    from webshop.studies.versions import all_scales

    open_instance()
    in_use = {study.name: study.current_scale_id() for study in all_studies() if study.opened_at}
    versions = all_scales()
    for version in versions:
        names = ", ".join(name for name, used in in_use.items() if used == version.id)
        line = f"{version.id}: {version.origin}, {version.created_at:%Y-%m-%d}"
        click.echo(f"{line}; used by {names}" if names else line)
    last = last_attempt()
    if versions and (reason := last.refusal_since(versions[-1].created_at)):
        when = f"{last.seen.at:%Y-%m-%d %H:%M} UTC"
        click.echo(f"A new version was refused on {when}, because {reason}.")


@scale.command()
@click.argument("version", type=click.IntRange(1, 2**31 - 1))
def show(version: int) -> None:
    """Print a VERSION's difficulties, and how far each moved from the version before."""
    open_instance()
    _show(version)


def _show(version: int) -> None:
    from webshop.studies.versions import scale_and_previous

    origin, new, old = scale_and_previous(version)
    moved = {name: value - old.difficulty[name] for name, value in new.difficulty.items()}
    width = max(map(len, moved))
    click.echo(f"Scale version {version}: {origin}{' (provisional)' if new.provisional else ''}")
    click.echo(f"Ability: mean {new.ability_mean:.2f}, SD {new.ability_sd:.2f}\n")
    click.echo(f"{'Measure':<{width}}  Answers  Difficulty     SE   Moved")
    for name in sorted(moved, key=lambda name: -abs(moved[name])):
        click.echo(
            f"{name:<{width}}  {new.answers.get(name, 0):>7,}  {new.difficulty[name]:>10.2f}"
            f"  {new.se[name]:>5.2f}  {moved[name]:>+6.2f}"
        )
    click.echo("\nAn open study keeps its version, unless its design follows the latest.")
