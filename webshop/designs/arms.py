"""An arm: an intake, a ranker, a reranker and a layout, in any combination."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from webshop.designs.parts import Part, Slug, Variable
from webshop.language import OptionalPhrase
from webshop.recommenders import INTAKES, RANKERS, RERANKERS

LAYOUTS = {
    "list": "One list",
    "three-lists": "Three lists: easy, right for you, a challenge",
    "batches": "A few at a time, each batch ranked afresh",
    "table": "A table that the household can sort",
}
RATING_HELP = {
    "none": "None",
    "tags": "Tags that describe the measure",
    "exemplars": "The household's own earlier ratings",
}


class Arm(Part, frozen=True):
    name: Slug
    ranker: str
    order_name: OptionalPhrase = ""
    factors: dict[Variable, Slug] = msgspec.field(default_factory=dict)
    layout: Literal["list", "three-lists", "batches", "table"] = "list"
    match_score: bool = False
    weight: Annotated[int, Meta(ge=1, le=20)] = 1
    intake: str = "none"
    rating_help: Literal["none", "tags", "exemplars"] = "none"
    length: Annotated[int, Meta(ge=1, le=100)] | None = None  # of the list, or of each batch
    reranker: str = "none"
    diversity: Annotated[float, Meta(ge=0, le=1)] = 1.0

    def __post_init__(self) -> None:
        for what, name, known in (
            ("ranker", self.ranker, [*RANKERS]),
            ("intake", self.intake, ["none", *INTAKES]),
            ("reranker", self.reranker, ["none", *RERANKERS]),
        ):
            if name not in known:
                raise ValueError(f"Unknown {what} '{name}'; choose from {', '.join(known)}")
        if self.match_score and self.layout != "three-lists":
            raise ValueError("match_score needs layout = 'three-lists'")
        if self.rating_help != "none" and self.intake != "ratings":
            raise ValueError("rating_help needs intake = 'ratings'")
        if not self.length and (self.reranker != "none" or self.layout == "batches"):
            raise ValueError("A reranker needs a length, and so does layout = 'batches'")
        if self.diversity != 1 and self.reranker == "none":
            raise ValueError("diversity needs a reranker")
        if self.ranker == "inferred-utility" and self.layout != "batches":
            raise ValueError("The ranker 'inferred-utility' needs layout = 'batches' to learn in")

    @property
    def parts(self) -> set[str]:
        intake = INTAKES.get(self.intake)
        ranks_in_space = RANKERS[self.ranker].uses_space or self.reranker != "none"
        has = {
            "intake": intake,
            self.intake: intake,
            "short-list": self.length,
            "space": ranks_in_space or (intake and intake.uses_space),
        }
        return {self.layout, *(part for part in has if has[part])}

    @property
    def about(self) -> str:
        """For a report's methods, and for the ethics pack."""
        said = [RANKERS[self.ranker].about]
        if self.intake != "none":
            helped = f", helped by {RATING_HELP[self.rating_help]}" * (self.rating_help != "none")
            said.append(f"after {INTAKES[self.intake].about}{helped}")
        if self.length:
            said.append(f"{self.length} measures" + " at a time" * (self.layout == "batches"))
        if self.reranker != "none":
            said.append(f"{RERANKERS[self.reranker].about} at level {self.diversity:g} of 1")
        shown = {"three-lists": "in three lists", "table": "in a sortable table"}.get(self.layout)
        if shown:
            said.append(shown + " with a match score" * self.match_score)
        return ", ".join(said).lower()
