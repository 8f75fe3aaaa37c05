"""One home: the reference home, or the one that a household describes."""

from dataclasses import dataclass, field, replace
from math import prod

from msgspec import Struct

from webshop.catalogue.homes import ELECTRICITY, OWN_PANELS, EndUse, Homes, Option
from webshop.catalogue.measures import Concern, Measure

HARDSHIPS: frozenset[Concern] = frozenset({"cold", "damp", "bills"})
# A bill this far under our estimate may mean a home that is already kept too cool.
FRUGAL_HEATING = 0.75
Energy = dict[str, float]  # kWh a year, by carrier


class HomeAnswers(Struct, frozen=True):
    owns: bool
    dwelling: str
    age: str
    heating: str
    people: int
    has: tuple[str, ...] = ()
    concerns: tuple[Concern, ...] = ()
    use: Energy = {}
    prices: dict[str, float] = {}  # per kWh
    includes: tuple[str, ...] = ()  # measures that were carried out before this was said

    @property
    def in_hardship(self) -> bool:
        return not HARDSHIPS.isdisjoint(self.concerns)

    def fit(self, homes: Homes) -> bool:
        """A newer homes file may lack an option that was once chosen."""
        kinds = self.dwelling in homes.dwellings and self.age in homes.ages
        carriers = (self.use | self.prices).keys() <= homes.carriers.keys()
        return kinds and self.heating in homes.heating and carriers


@dataclass(frozen=True, eq=False)
class Home:
    homes: Homes
    uses: dict[str, Energy]  # by end use
    prices: dict[str, float]
    answers: HomeAnswers | None = None  # None in the reference home
    features: dict[str, float] = field(default_factory=dict)  # the chance that it has each
    building_cost: float = 1
    has_panels: bool = False
    concerns: frozenset[Concern] = frozenset()
    carried_out: tuple[Measure, ...] = ()  # since it was described; `uses` are from before

    @property
    def in_hardship(self) -> bool:
        return bool(self.answers and self.answers.in_hardship)

    @property
    def energy(self) -> Energy:
        return _totals(self.uses)

    def own_power_share(self, end_use: str) -> float:
        """How much of its electricity the panels that are there supply. Heating is in winter."""
        if self.has_panels and self.homes.end_uses[end_use].service != "heating":
            return self.homes.daylight_share or 0
        return 0


def reference_home(homes: Homes) -> Home:
    uses = {name: {use.carrier: use.kwh} for name, use in homes.end_uses.items()}
    return Home(homes, uses, _prices(homes))


def own_home(homes: Homes, answers: HomeAnswers) -> Home:
    dwelling, age = homes.dwellings[answers.dwelling], homes.ages[answers.age]
    options = [dwelling, age, homes.heating[answers.heating]]
    features = {
        name: float(name in answers.has)
        if feature.tick_box
        else min((o.features[name] for o in options if name in o.features), default=feature.share)
        for name, feature in homes.features.items()
    }
    home = Home(
        homes,
        {
            name: _estimate(name, use, options, features, answers.people / homes.people)
            for name, use in homes.end_uses.items()
        },
        _prices(homes) | answers.prices,
        answers,
        features,
        building_cost=prod(option.building_cost for option in options),
        has_panels=OWN_PANELS in answers.has,
    )
    estimated = _heating(home)
    _match_bill(home, answers.use)
    concerns = set(answers.concerns)
    if _heating(home) < FRUGAL_HEATING * estimated:
        concerns.add("frail")
    return replace(home, concerns=frozenset(concerns))


def _heating(home: Home) -> float:
    heated = (name for name, use in home.homes.end_uses.items() if use.service == "heating")
    return sum(sum(home.uses[name].values()) for name in heated)


def _estimate(
    name: str, use: EndUse, options: list[Option], features: dict[str, float], people: float
) -> Energy:
    kwh = use.kwh * (1 + use.by_people * (people - 1))
    kwh *= prod(option.scales.get(name, 1) for option in options)
    supply = {use.carrier: 1.0}
    for option in options:
        supply = option.supplies.get(use.service, supply) if use.service else supply
    if use.needs and not features[use.needs]:
        supply = use.otherwise
    return {carrier: kwh * factor for carrier, factor in supply.items()}


def _match_bill(home: Home, billed: Energy) -> None:
    """Scale each carrier's end uses alike. A bill leaves out what the home's own panels supply."""
    for carrier, kwh in billed.items():
        bought = sum(
            use.get(carrier, 0) * (1 - home.own_power_share(name) * (carrier == ELECTRICITY))
            for name, use in home.uses.items()
        )
        for use in home.uses.values():
            if carrier in use:
                use[carrier] *= kwh / bought


def _prices(homes: Homes) -> dict[str, float]:
    return {name: carrier.price for name, carrier in homes.carriers.items()}


def _totals(uses: dict[str, Energy]) -> Energy:
    totals: Energy = {}
    for use in uses.values():
        for carrier, kwh in use.items():
            totals[carrier] = totals.get(carrier, 0) + kwh
    return totals
