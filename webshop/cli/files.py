"""Writing the files that a command hands its user."""

from pathlib import Path
from typing import Literal

import click


def copy_to_new_file(content: bytes, file: str, *, private: bool = False) -> None:
    try:
        Path(file).touch(0o600 if private else 0o666, exist_ok=False)
        with Path(file).open("wb") as target:
            target.write(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from None


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None


def spreadsheet_form(file: Path) -> Literal["xlsx", "csv"]:
    if (suffix := file.suffix.lower()) not in (".xlsx", ".csv"):
        raise click.ClickException("Give a name that ends in .xlsx or .csv.")
    return "csv" if suffix == ".csv" else "xlsx"
