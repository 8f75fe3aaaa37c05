"""A table that can be evaluated. The desk checks an upload with this, so it loads nothing heavy."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np

from rasch import Responses
from rasch.model import Floats
from webshop.analysis.answers import Answers
from webshop.errors import UserError

FEWEST_PEOPLE, FEWEST_ITEMS = 50, 5
MOST_PEOPLE, MOST_ITEMS, MOST_CELLS = 50_000, 300, 5_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    answers: Floats  # people x items of 1, 0 and NaN
    notes: list[str]

    def pack(self) -> bytes:
        small = self.answers.astype(np.float16)
        np.savez(packed := BytesIO(), answers=small, words=[self.name, *self.notes])
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Sample":
        with np.load(BytesIO(packed)) as parts:
            name, *notes = parts["words"].tolist()
            return cls(name, parts["answers"].astype(float), notes)


def sample_of(name: str, read: Answers) -> Sample:
    """Without empty rows and columns, which would only change the draws and lower the coverage."""
    given, notes = read.responses, list(read.notes)
    if empty := [item for item, n in zip(given.items, given.item_answers, strict=True) if not n]:
        notes.append(f"Left out, as no one answered them: {', '.join(empty)}.")
    if silent := int((given.answered == 0).sum()):
        notes.append(f"People left out, as they answered nothing: {silent:,}.")
    used = given.of_items(given.item_answers > 0).of_people(given.answered > 0)
    _check_size(name, used)
    # In a fixed order, so that sorting a spreadsheet does not change the folds.
    answers = np.where(used.asked, used.yes, np.nan)[:, np.argsort(used.items)]
    return Sample(name, answers[np.lexsort(answers.T)], notes)


def _check_size(name: str, responses: Responses) -> None:
    people, items = responses.asked.shape
    if not FEWEST_ITEMS <= items <= MOST_ITEMS:
        raise UserError(
            f"{name} has {items:,} items with answers. Comparing recommenders takes "
            f"{FEWEST_ITEMS} to {MOST_ITEMS}."
        )
    if people > (most := min(MOST_PEOPLE, MOST_CELLS // items)):
        raise UserError(
            f"{name} has {people:,} people, and with {items} items the limit is {most:,}. "
            "Use a random sample of them."
        )
    mixed = int(((responses.score > 0) & (responses.score < responses.answered)).sum())
    if mixed < FEWEST_PEOPLE:
        raise UserError(
            f"Comparing recommenders takes at least {FEWEST_PEOPLE} people who gave both a yes "
            f"and a no, and {name} has {mixed}."
        )
