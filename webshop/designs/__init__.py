"""Finding and reading designs: the built-in ones, and researchers' own TOML files."""

from pathlib import Path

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
