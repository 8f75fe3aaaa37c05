"""Finding and reading designs: the built-in ones, and researchers' own TOML files."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from webshop.designs.schema import Design
from webshop.designs.steps import Step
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


def as_data(design_or_part: object) -> Any:
    """As JSON would hold it. `to_builtins` keeps tuples, which cannot be edited in place."""
    return msgspec.json.decode(msgspec.json.encode(design_or_part))


def design_toml(design: Design) -> str:
    """With every default written out, so that the file says all that the study does."""
    return tomli_w.dumps(_without_none(as_data(design)), multiline_strings=True)


def _without_none(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    return [_without_none(each) for each in value] if isinstance(value, list) else value


@cache
def ready_made_steps() -> dict[str, Step]:
    return read_toml(Path(__file__).parent / "ready_made.toml", dict[str, Step])


def ready_made_place(name: str, kinds: list[str]) -> int:
    """Among steps of these kinds. The adult check goes first, and a debriefing stays last."""
    before_debriefing = kinds[-1:] == ["information"] and name not in ("debriefing", "information")
    return 0 if name == "adult-check" else len(kinds) - before_debriefing


def with_ready_made(design: Design, name: str) -> Design:
    data = as_data(design)
    place = ready_made_place(name, [step["kind"] for step in data["steps"]])
    data["steps"].insert(place, as_data(ready_made_steps()[name]))
    try:
        return msgspec.convert(data, Design)
    except msgspec.ValidationError as error:
        raise UserError(f"{error}.") from None
