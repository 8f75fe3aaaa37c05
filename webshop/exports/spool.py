"""A table's rows on disk, until its last row has settled what each column holds."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from webshop.exports.stream import Cell

BATCH = 2_000


@dataclass
class Contents:
    """What a column has held so far."""

    types: set[type] = field(default_factory=set)
    widest: int = 1  # as text, in UTF-8 bytes


class Spool:
    def __init__(self, path: Path, columns: int) -> None:
        self.path = path
        self.contents = [Contents() for _ in range(columns)]
        self.count = 0
        self._waiting: list[list[Cell]] = []
        path.touch()

    def add(self, row: list[Cell]) -> None:
        self._waiting.append(row)
        self.count += 1
        if len(self._waiting) == BATCH:
            self.flush()

    def flush(self) -> None:
        if not self._waiting:
            return
        for contents, values in zip(self.contents, zip(*self._waiting, strict=True), strict=True):
            contents.types.update(map(type, values))
            widths = (len(str(value).encode()) for value in set(values) if value is not None)
            contents.widest = max(contents.widest, max(widths, default=0))
        with self.path.open("ab") as file:
            pickle.dump(self._waiting, file)
        self._waiting = []

    def rows(self) -> Iterator[list[Cell]]:
        """Those that were flushed."""
        with self.path.open("rb") as file:
            while file.peek(1):
                yield from pickle.load(file)
