"""What each measure is likely to save this household. See docs/reference/recommenders.md."""

from dataclasses import dataclass

import rasch
from webshop.catalogue import Catalogue
from webshop.catalogue.applicability import chance_it_applies
from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure
from webshop.catalogue.savings import middle_cost, payback_years, saving_of
from webshop.catalogue.scale import Scale
from webshop.recommenders.attributes import HALVING_PAYBACK_YEARS
from webshop.recommenders.listing import Profile

# Assumed, until follow-ups say otherwise: the share of those ready for it who then do it.
# A habit has to be kept up; a quick job is done once.
FOLLOW_THROUGH = {"habit": 0.4, "quick": 0.6, "diy": 0.35, "installer": 0.2}
LANDLORD_AGREES = 0.3


@dataclass(frozen=True)
class Prospect:
    measure: Measure
    money: float  # off the bill, a year
    payback: float  # years, at the middle of its cost
    open: float  # the chance that it applies and is not done yet
    readiness: float  # the Rasch model's chance
    ease: float  # that, less what payback and a landlord take off
    chance: float  # that this household carries it out

    @property
    def expected(self) -> float:
        return self.open * self.chance * self.money


def prospects(profile: Profile, catalogue: Catalogue, scale: Scale) -> dict[str, Prospect]:
    difficulties = [scale.difficulty[measure.id] for measure in catalogue.measures]
    readiness = rasch.probability(profile.ability, difficulties).tolist()
    usual = rasch.probability(scale.ability_mean, difficulties).tolist()
    found, home = {}, profile.home
    for measure, ready, common in zip(catalogue.measures, readiness, usual, strict=True):
        # A household's habits say little about what was built into its home.
        done = common if measure.effort == "installer" else ready
        ease = ready * feasibility(measure, home)
        settled = bool(home.answers) and measure.settled_by_home == "yes"
        known = settled or measure.id in profile.not_done
        money, payback = worth(measure, home)
        follow_through = scale.follow_through.get(measure.id, FOLLOW_THROUGH[measure.effort])
        found[measure.id] = Prospect(
            measure,
            money,
            payback,
            open=chance_it_applies(measure, home) * (1 if known else 1 - done),
            readiness=ready,
            ease=ease,
            chance=min(1, ease * follow_through),
        )
    return found


def feasibility(measure: Measure, home: Home) -> float:
    """What the scale cannot know: how long it takes to pay back here, and who must agree."""
    rents = bool(home.answers and not home.answers.owns)
    agreed = LANDLORD_AGREES if rents and measure.tenants == "ask" else 1
    return float(agreed * 0.5 ** (worth(measure, home)[1] / HALVING_PAYBACK_YEARS))


def worth(measure: Measure, home: Home) -> tuple[float, float]:
    """Money off the bill, and years to pay back. A share in a wind farm takes nothing off."""
    saving = saving_of(measure, home)
    lowers_use = measure.end_uses or measure.own_use_share
    money = max(saving.money, 0) if lowers_use else 0
    return money, payback_years(middle_cost(measure, home), saving)
