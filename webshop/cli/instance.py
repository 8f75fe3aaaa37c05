"""Giving a command the instance's database."""

import click


def open_instance() -> None:
    """Until the command ends."""
    from webshop.app import create_app
    from webshop.models.database import disconnect

    app, command = create_app(), click.get_current_context()
    command.call_on_close(lambda: disconnect(app))
    command.with_resource(app.app_context())
