"""The `wattnext` command. Each subcommand imports what it needs when it runs, so help is quick."""

import atexit
import gc
from functools import partial
from typing import Any

import click

from webshop.cli.account import account, log, setup
from webshop.cli.analyse import analyse
from webshop.cli.backup import backup, restore
from webshop.cli.calibrate import calibrate
from webshop.cli.catalogue import catalogue
from webshop.cli.evaluate import evaluate
from webshop.cli.export import export
from webshop.cli.homes import homes
from webshop.cli.participant import participant
from webshop.cli.power import power
from webshop.cli.questionnaire import questionnaire
from webshop.cli.recruit import study
from webshop.cli.scale import scale
from webshop.cli.simulate import demo, simulate
from webshop.cli.site import run_job, send_due, send_test, serve
from webshop.cli.space import space
from webshop.cli.summary import summary
from webshop.errors import UserError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            from webshop.models.trouble import storage_trouble

            if cause := storage_trouble(error):
                raise click.ClickException(f"Stopped, as {cause}.") from None
            raise


SITE = [serve, demo, send_due, send_test, backup, restore, setup, account, log, run_job]
STUDIES = [study, questionnaire, participant, power, simulate, export, analyse, summary]
MATERIALS = [catalogue, homes, scale, space, calibrate, evaluate]


@click.group(cls=Commands, commands=[*SITE, *STUDIES, *MATERIALS])
@click.version_option(package_name="wattnext")
@click.pass_context
def main(command: click.Context) -> None:
    """A webshop of energy-saving measures, and the studies that test it."""
    if command.invoked_subcommand not in (serve.name, demo.name):
        # Imports and tables make many objects and few cycles, so looking for cycles can wait.
        command.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
