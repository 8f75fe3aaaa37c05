"""Reading a user's TOML file into the structure that describes it."""

from pathlib import Path
from typing import TypeVar

import msgspec

from webshop.errors import UserError

T = TypeVar("T")
MAX_BYTES = 1_000_000


def read_toml(path: Path, structure: type[T]) -> T:
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over 1 MB, which is too large.")
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=structure)
    except UnicodeDecodeError:
        raise UserError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except (msgspec.MsgspecError, RecursionError) as error:
        raise UserError(f"{path.name}: {error}") from None
