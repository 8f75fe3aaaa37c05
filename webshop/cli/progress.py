"""A bar for long work, where someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

STEPS = 1000


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    with click.progressbar(length=STEPS, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda done, total: bar.update(STEPS * done // max(total, 1) - bar.pos)
