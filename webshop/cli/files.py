"""Writing the files that a command hands its user."""

from pathlib import Path

import click


def copy_to_new_file(content: bytes, file: str) -> None:
    try:
        with Path(file).open("xb") as target:
            target.write(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
