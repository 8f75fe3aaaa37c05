"""A file to read, and the options that say how to read a table of answers."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webshop.cli.options import Command, together

if TYPE_CHECKING:
    from webshop.analysis.answers import Answers
    from webshop.analysis.coding import Coding

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
sheet_option = click.option("--sheet", help="Which sheet, where a workbook has several tables.")


@dataclass(frozen=True)
class Reading:
    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    sheet: str | None = None

    @property
    def coding(self) -> "Coding":
        from webshop.analysis.coding import Coding

        return Coding(self.yes, self.no, self.missing)

    def answers(self, file: Path, traits: tuple[str, ...] = ()) -> "Answers":
        from webshop.analysis.answers import read_answers
        from webshop.tables import read_table

        return read_answers(read_table(file, self.sheet), self.coding, self.ignore, traits)


def reading_options(command: Command) -> Command:
    """The command gets them as one parameter, `reading`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        reading = Reading(*(given.pop(field.name) for field in fields(Reading)))
        command(reading=reading, **given)

    def repeatable(name: str, metavar: str, about: str) -> Callable[[Command], Command]:
        return click.option(name, multiple=True, metavar=metavar, help=f"{about} Repeat for more.")

    return together(
        repeatable("--yes", "VALUE", "A value that means yes."),
        repeatable("--no", "VALUE", "A value that means no."),
        repeatable("--missing", "VALUE", "A value that means missing."),
        repeatable("--ignore", "COLUMN", "A column that is not an item."),
        sheet_option,
    )(gathered)
