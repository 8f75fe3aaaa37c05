"""The desk's accounts and log, and who runs the site."""

from typing import Literal

import click

from webshop.cli.instance import open_instance


@click.group()
def account() -> None:
    """Add, reset, remove and list the desk's accounts."""


@account.command()
@click.argument("name")
def add(name: str) -> None:
    """Print a one-time link with which NAME sets a password."""
    from webshop.accounts.people import add_account

    open_instance()
    _hand_over(add_account(name))


@account.command()
@click.argument("name")
def reset(name: str) -> None:
    """End NAME's password and log-ins, and print a one-time link to set a new one."""
    from webshop.accounts.people import reset_account

    open_instance()
    _hand_over(reset_account(name))


@account.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove NAME's account. The log keeps what it did."""
    from webshop.accounts.people import remove_account

    open_instance()
    remove_account(name)
    click.echo(f"'{name}' is removed")


@account.command("list")
def list_() -> None:
    """Print each account's name."""
    from webshop.accounts.people import all_accounts

    open_instance()
    for each in all_accounts():
        click.echo(each.name if each.password_hash else f"{each.name} (has no password yet)")


def _hand_over(secret: str) -> None:
    from webshop.mail.links import site_link
    from webshop.settings import Settings

    link = site_link(Settings.from_environment(), "desk.use_link", secret=secret)
    click.echo(f"This link works once, for three days:\n{link}")


@click.command()
@click.option("--organiser", required=True, help="Who runs the site.")
@click.option("--contact", required=True, help="How households reach them.")
@click.option("--purpose", type=click.Choice(["research", "advice"]), help="Sets the front page.")
def setup(organiser: str, contact: str, purpose: Literal["research", "advice"] | None) -> None:
    """Say who runs the site. On a public address, no study takes anyone without that."""
    from webshop.studies.setup import set_up

    open_instance()
    set_up(organiser, contact, purpose)
    click.echo(f"Studies now name {organiser}, unless they have an organiser of their own.")


@click.command()
def log() -> None:
    """Print every change and export, oldest first."""
    from sqlalchemy import select

    from webshop.models.database import db
    from webshop.models.desk import LogEntry

    open_instance()
    for entry in db.session.scalars(select(LogEntry).order_by(LogEntry.id)):
        study = f" [{entry.study_name}]" if entry.study_name else ""
        click.echo(f"{entry.at:%Y-%m-%d %H:%M} {entry.actor}{study}: {entry.action}")
