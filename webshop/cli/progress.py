"""A line that shows how long work is getting on, where someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

import click

QUIET_SECONDS, REDRAW_SECONDS = 0.5, 0.25
BAR, LINE = 30, 60  # characters


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Its clock runs whether or not the work can say how far it is. Print nothing inside it."""
    share, began, finished = 0.0, monotonic(), Event()

    def report(done: int, total: int) -> None:
        nonlocal share
        share = done / max(total, 1)

    def draw() -> None:
        if finished.wait(QUIET_SECONDS):
            return
        while not finished.is_set():
            bar = f"[{'#' * int(share * BAR):-<{BAR}}] {int(share * 100)}%"
            _redraw(f"{bar if 0 < share < 1 else 'Working'}, {monotonic() - began:.0f} s")
            finished.wait(REDRAW_SECONDS)
        _redraw("")

    if not sys.stderr.isatty():
        yield report
        return
    (drawing := Thread(target=draw, daemon=True)).start()
    try:
        yield report
    finally:
        finished.set()
        drawing.join()


def _redraw(text: str) -> None:
    click.echo(f"\r{text:<{LINE}}\r", nl=False, err=True)
