"""Handing the user a built-in file to edit."""

from pathlib import Path

import click


def copy_to_new_file(source: Path, file: str) -> None:
    content = source.read_bytes()
    try:
        with Path(file).open("xb") as target:
            target.write(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None
