"""How many households a study needs."""

from pathlib import Path

import click

from webshop.cli.columns import aligned
from webshop.cli.files import write_file
from webshop.cli.instance import open_instance
from webshop.cli.progress import progress_bar
from webshop.cli.simulate import assumption_options


@click.command()
@click.argument("study")
@assumption_options
@click.option("--outcome", default="", metavar="COLUMN", help="Default: the first effect's.")
@click.option("--term", default="", help="A factor, or A:B for an interaction. Default: likewise.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Also as a web page.")
def power(
    study: str,
    effect: tuple[str, ...],
    outcome: str,
    term: str,
    out: Path | None,
    **given: float | None,
) -> None:
    """Simulate how many households a STUDY needs to detect an effect. Nothing is stored."""
    from webshop.simulation.assumptions import read_assumptions
    from webshop.simulation.planning import words
    from webshop.simulation.planning.question import Question
    from webshop.simulation.planning.study import plan_study
    from webshop.studies.lifecycle import find_study

    open_instance()
    values: dict[str, object] = {name: value for name, value in given.items() if value is not None}
    assumed = read_assumptions(find_study(study).design, values, list(effect))
    with progress_bar() as progress:
        found = plan_study(study, Question(assumed, outcome, term), progress)
    paragraphs = [
        f"{words.verdict(found)}\n{words.CAVEAT}",
        aligned(words.needs(found)),
        "\n".join([words.correction(found), *words.differences(found)]),
        aligned(words.curve(found)),
        "\n- ".join(["Assumed:", *words.assumptions(found)]),
    ]
    click.echo("\n\n".join(paragraphs))
    if out:
        from webshop.simulation.planning.page import power_page

        write_file(out, power_page(study, found).encode())
