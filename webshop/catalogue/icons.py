"""Lucide's icons. Its own functions would open their archive again for each, at 10 ms a time."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

NAMESPACE = 'xmlns="http://www.w3.org/2000/svg"'


@cache
def icon_names() -> frozenset[str]:
    return frozenset(name.removesuffix(".svg") for name in _archive().namelist())


def inline_svg(name: str) -> str:
    """For beside a text, so hidden from screen readers."""
    svg = " ".join(_archive().read(f"{name}.svg").decode().split())
    return svg.replace(NAMESPACE, 'aria-hidden="true"').replace("> <", "><")


@cache
def _archive() -> ZipFile:
    return ZipFile(BytesIO((files("lucide") / "lucide.zip").read_bytes()))
