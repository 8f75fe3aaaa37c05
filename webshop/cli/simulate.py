"""Simulated households: in a study, or in a throw-away site."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from webshop.cli.instance import open_instance
from webshop.cli.options import together
from webshop.cli.progress import progress_bar
from webshop.cli.site import port_option, run_site

SHARE = click.FloatRange(0, 1)
ORIGINAL = [  # Willemsen (2017), slide 54
    "tailored:perceived_effort=-0.44",
    "perceived_effort:perceived_support=-0.767",
    "perceived_support:choice_satisfaction=0.746",
]
# Slide 56 gives these two a direction only. The sizes are our assumptions.
ASSUMED = ["perceived_support:chosen=0.2", "perceived_support:difficulty=-0.3"]
DEMO = {"tailoring": (300, ORIGINAL + ASSUMED), "advice": (40, [])}
assumption_options = together(
    click.option("--seed", type=int, help="The same seed gives the same data. Default 1."),
    click.option(
        "--effect",
        multiple=True,
        metavar="WHO:OUTCOME=SIZE",
        help="Such as tailored:perceived_effort=-0.4. WHO may be a scale, or a product such as "
        "explicit_x_knowledge. Repeat for more.",
    ),
    click.option("--drop-out", type=SHARE, help="The share that stops at each step. Default 0.05."),
    click.option(
        "--careless", type=SHARE, help="The share that hurries and guesses. Default 0.05."
    ),
    click.option("--gives-address", type=SHARE, help="Default 0.7."),
    click.option(
        "--responds", type=SHARE, help="The share that answers the follow-up. Default 0.6."
    ),
    click.option(
        "--consistency",
        type=SHARE,
        help="A trait's correlation between turns or members. Default 0.",
    ),
    click.option(
        "--traits-matter", type=SHARE, help="The share of tastes that traits explain. Default 0."
    ),
)


@click.command()
@click.argument("study")
@click.option("--households", type=int, help="How many. Default 200.")
@assumption_options
@click.option("--discard", is_flag=True, help="Remove the simulated households, and add none.")
def simulate(study: str, effect: tuple[str, ...], discard: bool, **given: float | None) -> None:
    """Fill a STUDY with simulated households, in place of any that it had."""
    from webshop.simulation.fill import discard_simulation

    open_instance()
    if discard:
        with progress_bar():
            discard_simulation(study)
        click.echo(f"'{study}' holds no simulated households now.")
    else:
        _fill(
            study, {name: value for name, value in given.items() if value is not None}, list(effect)
        )


@click.command()
@port_option
def demo(port: int) -> None:
    """Run a throw-away site with simulated households. It touches no data or mail server."""
    from webshop.app import create_app
    from webshop.designs import BUILTIN, read_design
    from webshop.models.database import db
    from webshop.settings import Settings
    from webshop.studies.lifecycle import create_study
    from webshop.studies.setup import set_up

    with TemporaryDirectory(prefix="wattnext-demo-") as folder:
        settings = Settings(instance=Path(folder))
        with create_app(settings).app_context():
            set_up("Wattnext demo", "This is a demo, so there is no one to ask", None)
            for design, (households, effects) in DEMO.items():
                name = create_study(read_design(BUILTIN[design]), f"simulated-{design}").name
                _fill(name, {"households": households}, effects)
            db.session.close()
            db.engine.dispose()  # connections must not cross into the server's workers
        click.echo("This is a demo. All of it is deleted when you stop it.")
        run_site(settings, "127.0.0.1", port, workers=1)


def _fill(name: str, values: dict[str, object], effects: list[str]) -> None:
    from webshop.simulation import fill
    from webshop.simulation.assumptions import read_assumptions
    from webshop.studies.lifecycle import find_study

    assumed = read_assumptions(find_study(name).design, values, effects)
    with progress_bar() as progress:
        fill.simulate(name, assumed, progress)
    click.echo(
        f"'{name}' now holds {assumed.households:,} SIMULATED households, and admits no real ones."
    )
    click.echo(f"Assumed: {assumed}")
