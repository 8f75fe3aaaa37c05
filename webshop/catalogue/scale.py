"""How difficult each measure is."""

from msgspec import Struct, field

from webshop.catalogue import Catalogue

# The starting difficulties were derived from adoption rates under this spread of ability.
STARTING_ABILITY_SD = 1.0


class Scale(Struct, frozen=True):
    difficulty: dict[str, float]
    se: dict[str, float]
    ability_sd: float
    provisional: bool
    ability_mean: float = 0.0
    answers: dict[str, int] = field(default_factory=dict)  # how many it has learnt from
    follow_through: dict[str, float] = field(default_factory=dict)  # learnt from follow-ups
    # Of the households that it was learnt from, stored so that no page has to read their answers.
    infit: dict[str, float] = field(default_factory=dict)
    outfit: dict[str, float] = field(default_factory=dict)
    abilities: dict[float, int] = field(default_factory=dict)  # households, by a band's centre


def starting_scale(catalogue: Catalogue) -> Scale:
    return Scale(
        difficulty={measure.id: measure.difficulty for measure in catalogue.measures},
        se={measure.id: measure.difficulty_sd for measure in catalogue.measures},
        ability_sd=STARTING_ABILITY_SD,
        provisional=True,
    )
