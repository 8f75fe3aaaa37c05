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
    "rows": "A row for each category, in the order of their best measures",
}
SHOWN = {
    "three-lists": "in three lists",
    "table": "in a sortable table",
    "rows": "in rows by category",
}
RATING_HELP = {
    "none": "None",
    "tags": "Tags that describe the measure",
    "exemplars": "The household's own earlier ratings",
}


class Arm(Part, frozen=True):
    name: Slug
    ranker: str
    intake: str = "none"
    rating_help: Literal["none", "tags", "exemplars"] = "none"
    reranker: str = "none"
    diversity: Annotated[float, Meta(ge=0, le=1)] = 1.0
    layout: Literal["list", "three-lists", "batches", "table", "rows"] = "list"
    length: Annotated[int, Meta(ge=1, le=100)] | None = None  # of the list, or of each batch
    match_score: bool = False
    order_name: OptionalPhrase = ""
    factors: dict[Variable, Slug] = msgspec.field(default_factory=dict)
    weight: Annotated[int, Meta(ge=1, le=20)] = 1

    def __post_init__(self) -> None:
        for what, name, known in (
            ("ranker", self.ranker, [*RANKERS]),
            ("intake", self.intake, ["none", *INTAKES]),
            ("reranker", self.reranker, ["none", *RERANKERS]),
        ):
            if name not in known:
                raise ValueError(f"Unknown {what} '{name}'; choose from {', '.join(known)}")
        reranks, in_batches = self.reranker != "none", self.layout == "batches"
        for has, lacks, fault in (
            (self.match_score, self.layout != "three-lists", "a match score needs three lists"),
            (self.rating_help != "none", self.intake != "ratings", "help needs ratings as intake"),
            (reranks, not self.length, "a reranker needs a length"),
            (in_batches, not self.length, "batches need a length"),
            (self.diversity != 1, not reranks, "a level of diversity needs a reranker"),
            (self.ranker == "inferred-utility", not in_batches, "inferring weights needs batches"),
        ):
            if has and lacks:
                raise ValueError(f"In the arm '{self.name}', {fault}")

    @property
    def ignores_its_intake(self) -> bool:
        """Allowed, as a control for the effect of being asked."""
        return self.intake != "none" and self.intake not in RANKERS[self.ranker].reads

    @property
    def parts(self) -> set[str]:
        intake = INTAKES.get(self.intake)
        reranker = RERANKERS.get(self.reranker)
        has = {
            "intake": intake,
            self.intake: intake,
            "short-list": self.length,
            "space": reranker or (intake and intake.uses_space),
            "traits": self.named_traits,
            "own-level": reranker and reranker.level,
        }
        return {self.layout, *RANKERS[self.ranker].needs, *(part for part in has if has[part])}

    @property
    def named_traits(self) -> set[str]:
        reranker = RERANKERS.get(self.reranker)
        return {*RANKERS[self.ranker].traits, *(reranker.traits if reranker else ())}

    @property
    def about(self) -> str:
        """For a report's methods, and for the ethics pack."""
        said = [RANKERS[self.ranker].about]
        if self.intake != "none":
            helped = f", helped by {_in_a_sentence(RATING_HELP[self.rating_help])}" * (
                self.rating_help != "none"
            )
            said.append(f"after {_in_a_sentence(INTAKES[self.intake].about)}{helped}")
        if self.length:
            said.append(f"{self.length} measures" + " at a time" * (self.layout == "batches"))
        if self.reranker != "none":
            reranker = RERANKERS[self.reranker]
            said.append(
                reranker.about + f" at level {self.diversity:g} of 1" * (not reranker.traits)
            )
        if shown := SHOWN.get(self.layout):
            said.append(shown + " with a match score" * self.match_score)
        return ", ".join(map(_in_a_sentence, said))


def _in_a_sentence(label: str) -> str:
    return label[0].lower() + label[1:]
