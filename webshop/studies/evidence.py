"""What a latent space is trained on, and whether there is enough of it."""

from dataclasses import dataclass
from io import BytesIO
from math import ceil

import numpy as np

from rasch import Responses
from webshop.designs import BUILTIN, read_design
from webshop.errors import UserError

# People for the average pair of measures. With fewer, lists gain little:
# see docs/reference/learning.md.
FEWEST_A_PAIR = 25
FEWEST_ANSWERING = 50
COLLECTING_DESIGNS = ("calibration", "rating-support")


@dataclass(frozen=True, eq=False)
class Evidence:
    """Both tables are of the same people, by all the catalogue's measures."""

    answers: Responses  # to questions that were not chosen adaptively
    said: Responses  # every yes and no, those answers included
    file: str | None = None  # None: the site's own households
    notes: tuple[str, ...] = ()

    @property
    def who(self) -> str:
        count = f"{len(self.said):,}"
        return f"{count} people in {self.file}" if self.file else f"{count} households of this site"

    @property
    def people_a_pair(self) -> float:
        each, measures = self.said.answered, len(self.said.items)
        return float((each * (each - 1)).sum() / max(1, measures * (measures - 1)))

    def pack(self) -> bytes:
        """A table's, which has only answers."""
        items, cells = self.answers.items, [self.answers.asked, self.answers.yes]
        np.savez(packed := BytesIO(), items=items, cells=cells, words=[str(self.file), *self.notes])
        return packed.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Evidence":
        with np.load(BytesIO(packed)) as parts:
            answers = Responses(tuple(parts["items"].tolist()), *parts["cells"])
            file, *notes = parts["words"].tolist()
        return cls(answers, answers, file, tuple(notes))


def refuse_too_little(evidence: Evidence) -> None:
    answering, a_pair = np.count_nonzero(evidence.answers.answered), evidence.people_a_pair
    if answering >= FEWEST_ANSWERING and a_pair >= FEWEST_A_PAIR:
        return
    needed = households_needed(len(evidence.said.items))
    raise UserError(
        f"There is too little to learn a space from: {evidence.who}.\n"
        f"Those who judged both measures of a pair: {int(10 * a_pair) / 10:g} on average, "
        f"and it takes {FEWEST_A_PAIR}.\n"
        f"Those who answered questions that were not adaptive: {answering:,}, "
        f"and it takes {FEWEST_ANSWERING}.\n"
        "A study collects that with about "
        + ", or ".join(f"{n:,} households in the design '{name}'" for name, n in needed.items())
        + "."
    )


def households_needed(measures: int) -> dict[str, int]:
    """In each design that collects much, if every question and rating gives a yes or a no."""
    needed = {}
    for name in COLLECTING_DESIGNS:
        design = read_design(BUILTIN[name])
        asked = design.questions.count + (design.preferences.ratings if design.preferences else 0)
        each = min(asked, measures)
        count = FEWEST_A_PAIR * measures * (measures - 1) / max(1, each * (each - 1))
        needed[name] = max(FEWEST_ANSWERING, 10 * ceil(count / 10))
    return needed
