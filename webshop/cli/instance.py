"""Giving a command the instance's database."""

import click

from webshop.cli.progress import progress_bar


def open_instance() -> None:
    """Until the command ends."""
    with progress_bar():  # an upgrade of a large site takes a while
        from webshop.app import create_app
        from webshop.models.database import disconnect

        missing, app, command = missing_site(), create_app(), click.get_current_context()
    if missing:
        click.echo(f"There was no site in {app.instance_path}, so a new one was made.", err=True)
    command.call_on_close(lambda: disconnect(app))
    command.with_resource(app.app_context())


def missing_site() -> str | None:
    """A mistyped folder would start a new site, whose answers look like the real one's."""
    from webshop.models.database import database_url, sqlite_file
    from webshop.settings import Settings

    path = sqlite_file(database_url(Settings.from_environment()))
    if path and not path.exists():
        return f"There is no site in {path.parent}. Is WATTNEXT_INSTANCE as it is for `serve`?"
    return None


def open_existing_instance() -> None:
    if missing := missing_site():
        raise click.ClickException(missing)
    open_instance()
