"""What a simulation takes to be true. docs/reference/simulation.md describes the model."""

import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.simulation.effects import Effect, Paths, causes, outcomes

Share = Annotated[float, Meta(ge=0, le=1)]
MOST_HOUSEHOLDS = 100_000
NO_EFFECTS = "none set, so the arms' scores on the scales differ only by chance"


class Assumptions(Struct, frozen=True):
    households: Annotated[int, Meta(ge=1, le=MOST_HOUSEHOLDS)] = 200
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 1
    drop_out: Share = 0.05  # at each step
    careless: Share = 0.05
    gives_address: Share = 0.7
    responds: Share = 0.6  # to the follow-up
    effects: tuple[Effect, ...] = ()
    consistency: Share = 0.0  # the correlation of a trait between two trials, or two members
    traits_matter: Share = 0.0  # the share of the variance of liking that personality explains

    def __str__(self) -> str:
        return (
            f"seed {self.seed}; drop-out {self.drop_out:g} a step; careless {self.careless:g}; "
            f"gives an address {self.gives_address:g}; answers the follow-up {self.responds:g}; "
            + f"consistency {self.consistency:g}; " * bool(self.consistency)
            + f"traits explain {self.traits_matter:g} of liking; " * bool(self.traits_matter)
            + f"effects: {', '.join(map(str, self.effects)) or NO_EFFECTS}"
        )


def read_assumptions(design: Design, values: dict[str, object], effects: list[str]) -> Assumptions:
    """`values` may be text. Each effect is written as WHO:OUTCOME=SIZE."""
    parsed = []
    for text in effects:
        if not (parts := re.fullmatch(r"\s*([^:]+):([^=]+)=(.+)", text)):
            raise UserError(f"Write an effect as WHO:OUTCOME=SIZE, not as '{text}'.")
        who, outcome, size = (part.strip() for part in parts.groups())
        for given, known in ((who, causes(design)), (outcome, outcomes(design))):
            if given not in known:
                raise UserError(f"In '{text}', '{given}' is none of: {', '.join(known)}.")
        size = size.replace(",", ".").replace("−", "-").removeprefix("+")
        size = re.sub(r"^(-?)\.", r"\g<1>0.", size)
        parsed.append({"who": who, "outcome": outcome, "size": size})
    try:
        assumed = msgspec.convert(values | {"effects": parsed}, Assumptions, strict=False)
    except msgspec.ValidationError:
        raise UserError(
            f"Simulate 1 to {MOST_HOUSEHOLDS:,} households, with shares from 0 to 1 and effects "
            "from -3 to 3. The seed is a whole number."
        ) from None
    Paths(design, assumed.effects)  # refuses those that cannot hold together
    return assumed
