"""Finding and reading designs: the built-in ones, and researchers' own TOML files."""

from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.toml_files import read_toml

BUILTIN = {path.stem: path for path in sorted((Path(__file__).parent / "builtin").glob("*.toml"))}


def design_path(name_or_path: str) -> Path:
    path = BUILTIN.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise UserError(
            f"'{name_or_path}' is neither a file nor a built-in design ({', '.join(BUILTIN)})."
        )
    return path


def read_design(path: Path) -> Design:
    return read_toml(path, Design)


def design_toml(design: Design) -> str:
    """With every default written out, so that the file says all that the study does."""
    return tomli_w.dumps(_without_none(msgspec.json.decode(msgspec.json.encode(design))))


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return [_without_none(each) for each in value] if isinstance(value, list) else value
