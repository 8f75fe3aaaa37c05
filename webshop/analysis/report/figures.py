"""Figures as images that a page can hold: legible in print, and in black and white."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, ACCENT, MUTED, LINE = "#20302b", "#14604b", "#55635d", "#e4dccb"
STYLE: Any = {
    "font.size": 10.5,
    "font.family": "sans-serif",
    "svg.fonttype": "none",
    "svg.hashsalt": "wattnext",  # the same data give the same file
    "text.parse_math": False,  # a $ in a label is a dollar
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": INK,
    "ytick.color": INK,
    "grid.color": LINE,
    "legend.frameon": False,
}


@dataclass
class Drawing:
    axes: Axes
    source: str = ""  # for an <img>, once it is drawn


@contextmanager
def drawing(width: float, height: float, *, simulated: bool) -> Iterator[Drawing]:
    """In inches. A simulated one says so itself, since figures get copied out of their page."""
    with rc_context(STYLE):
        figure = Figure((width, height + 0.25 * simulated), layout="constrained")
        yield (made := Drawing(figure.add_subplot()))
        if simulated:
            made.axes.set_title("Simulated data", loc="right", fontsize=9, color=MUTED)
        figure.savefig(svg := StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    made.source = as_source(svg.getvalue())


def as_source(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
