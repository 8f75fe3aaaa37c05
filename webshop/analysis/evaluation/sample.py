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
    traits: Floats  # people x traits, of which there may be none

    def pack(self) -> bytes:
        small = self.answers.astype(np.float16)
        np.savez(
            packed := BytesIO(), answers=small, traits=self.traits, words=[self.name, *self.notes]
        )
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Sample":
        with np.load(BytesIO(packed)) as parts:
            name, *notes = parts["words"].tolist()
            return cls(name, parts["answers"].astype(float), notes, parts["traits"])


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
    traits = answers[:, :0] if read.traits is None else read.traits[given.answered > 0]
    if lacking := int(np.isnan(traits).any(axis=1).sum()):
        notes.append(f"People who lack a trait, and are scored without it: {lacking:,}.")
    order = np.lexsort([*traits.T, *answers.T])
    return Sample(name, answers[order], notes, traits[order])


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
