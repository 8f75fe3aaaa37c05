"""Running the site, and sending its mail."""

import os

import click

from webshop.cli.instance import missing_site, open_instance
from webshop.cli.progress import progress_bar
from webshop.settings import Settings

port_option = click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)


@click.command()
@port_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--workers", type=click.IntRange(1, 64), default=1, show_default=True)
def serve(port: int, host: str, workers: int) -> None:
    """Run the site and its scheduler."""
    run_site(Settings.from_environment(), host, port, workers)


def run_site(settings: Settings, host: str, port: int, workers: int) -> None:
    from webshop import server
    from webshop.mail.links import public_host
    from webshop.mail.transports import mail_folder

    def announce(ready: server.Ready) -> None:
        url = ready.url
        click.echo(f"Wattnext is running at {url}\nData: {settings.instance}")
        if settings.smtp_url:
            click.echo("Mail: sent by SMTP")
        elif not public_host(url):
            click.echo(f"Mail: written to {mail_folder(settings)}, as WATTNEXT_SMTP_URL is not set")
        else:
            click.secho("Mail: NOT SENT, as WATTNEXT_SMTP_URL is not set", fg="red", bold=True)
        if ready.first_link:
            click.echo(
                f"Desk: create the first account with this one-time link:\n  {ready.first_link}"
            )
        else:
            click.echo(f"Desk: {url}/desk (`wattnext account add NAME` makes an account)")
        if ready.unnamed and public_host(url):
            warning = f"NOT ADMITTING ANYONE to {', '.join(ready.unnamed)}: "
            warning += "name an organiser, on the desk or with `wattnext setup`"
            click.secho(warning, fg="red", bold=True)
        click.echo("Press Ctrl+C to stop.")

    server.serve(settings, host, port, workers, on_ready=announce)


@click.command()
def send_due() -> None:
    """Send the mail that is due, once, and exit."""
    from webshop.backup.automatic import delete_old_backups
    from webshop.jobs.background import delete_old_results
    from webshop.journey.retention import erase_spent_addresses
    from webshop.mail import sender
    from webshop.mail.transports import mail_folder
    from webshop.models.outbox import MailKind

    if missing := missing_site():
        click.echo(f"Nothing is due. {missing}", err=True)
        return
    open_instance()
    settings = Settings.from_environment()
    try:
        with progress_bar():
            outcome = sender.send_due(settings)
    finally:
        erase_spent_addresses()
        delete_old_results(settings)
        delete_old_backups(settings)
    how = "Sent" if settings.smtp_url else f"Written to {mail_folder(settings)}"
    plans, follow_ups = outcome.sent[MailKind.PLAN], outcome.sent[MailKind.FOLLOW_UP]
    rarer = (kind for kind in (MailKind.INVITATION, MailKind.REMINDER) if outcome.sent[kind])
    more = "".join(f", {outcome.sent[kind]} {kind}(s)" for kind in rarer)
    click.echo(f"{how}: {plans} plan(s), {follow_ups} follow-up(s){more}.")
    if outcome.refused:
        click.echo(f"Refused for good by the mail server: {outcome.refused}.")
    if outcome.deferred:
        raise click.ClickException(f"{outcome.deferred} mail(s) not sent yet; they stay queued.")


@click.command(hidden=True)
@click.argument("number", type=int)
def run_job(number: int) -> None:
    """Do long work that the desk has asked for."""
    from flask import current_app

    from webshop.jobs import background

    if hasattr(os, "nice"):
        os.nice(10)  # households come first
    open_instance()
    background.run_job(current_app._get_current_object(), number)  # type: ignore[attr-defined]


@click.command()
@click.argument("address")
def send_test(address: str) -> None:
    """Send a test mail to ADDRESS, the same way as households' mail."""
    from webshop.mail import probe

    open_instance()
    with progress_bar():
        outcome = probe.send_test(Settings.from_environment(), address)
    click.echo(outcome)
