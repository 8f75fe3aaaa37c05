"""The `wattnext` command. Each subcommand imports what it needs when it runs, so help is quick."""

from typing import Any

import click

from webshop.cli.calibrate import calibrate
from webshop.cli.export import export
from webshop.cli.homes import homes
from webshop.cli.scale import scale
from webshop.cli.site import send_due, serve
from webshop.cli.study import study
from webshop.cli.summary import summary
from webshop.errors import UserError


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=Commands, commands=[serve, send_due, study, export, summary, calibrate, scale, homes]
)
@click.version_option(package_name="wattnext")
def main() -> None:
    """A webshop of energy-saving measures, and the studies that test it."""
