"""What a set of measures saves in a year and costs, with overlaps counted once."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf

from webshop.catalogue.home import Energy, Home
from webshop.catalogue.homes import ELECTRICITY
from webshop.catalogue.measures import Measure


@dataclass(frozen=True)
class Saving:
    kwh: float = 0
    money: float = 0
    co2: float = 0  # kg
    own_use: float = 0  # kWh generated, and used at home
    exported: float = 0  # kWh generated, and fed into the grid
    less: Energy = field(default_factory=dict)  # negative where more is used, as after a switch

    def plus(self, other: "Saving", times: float = 1) -> "Saving":
        return Saving(
            self.kwh + times * other.kwh,
            self.money + times * other.money,
            self.co2 + times * other.co2,
            self.own_use + times * other.own_use,
            self.exported + times * other.exported,
            {c: self.less.get(c, 0) + times * other.less.get(c, 0) for c in self.less | other.less},
        )


def plan_saving(measures: Iterable[Measure], home: Home) -> Saving:
    """What they add to whatever the home has carried out since it was described."""
    total = _combined(_counted([*home.carried_out, *measures], home), home)
    if home.carried_out:
        return total.plus(_combined(_counted(home.carried_out, home), home), times=-1)
    return total


@lru_cache(maxsize=4096)
def saving_of(measure: Measure, home: Home) -> Saving:
    return plan_saving([measure], home)


def counted(measures: list[Measure], home: Home) -> list[Measure]:
    """Those that add to the total."""
    adding = _counted([*home.carried_out, *measures], home)
    return [measure for measure in measures if measure in adding]


def cost(measures: Iterable[Measure], home: Home) -> tuple[float, float]:
    """From and to, before subsidy. Work on the building's shell grows with the building."""
    low = high = 0.0
    for measure in measures:
        on_shell = measure.category == "insulation" and measure.effort == "installer"
        factor = home.homes.cost_factor * (home.building_cost if on_shell else 1)
        low, high = low + measure.cost_low * factor, high + measure.cost_high * factor
    return low, high


def middle_cost(measure: Measure, home: Home) -> float:
    return sum(cost([measure], home)) / 2


def payback_years(price: float, saving: Saving) -> float:
    return price / saving.money if saving.money > 0 else inf


def _counted(measures: Iterable[Measure], home: Home) -> list[Measure]:
    """The best of each group of alternatives, and no boiler setting beside a heat pump."""
    groups: dict[tuple[str, str], list[Measure]] = {}
    for measure in measures:
        key = (measure.alternatives, "") if measure.alternatives else ("", measure.id)
        groups.setdefault(key, []).append(measure)
    best = [
        max(group, key=lambda m: (_combined([m], home).money, m.id)) if group[1:] else group[0]
        for group in groups.values()
    ]
    whole = {measure.id for measure in best if _leaves_fuel(measure)}
    # Fuel switches come last: a heat pump supplies only what insulation has left.
    kept = (measure for measure in best if whole.isdisjoint(measure.ruled_out_by))
    return sorted(kept, key=lambda measure: measure.electricity_added)


def _leaves_fuel(measure: Measure) -> bool:
    return bool(measure.electricity_added) and measure.share == 1


def _combined(measures: list[Measure], home: Home) -> Saving:
    homes, less = home.homes, {ELECTRICITY: 0.0}
    left: dict[str, Energy] = {}
    power_saved = freed = 0.0  # power from the home's panels that it stops using is exported
    for measure in measures:
        leaves_fuel = _leaves_fuel(measure)
        for name in measure.end_uses:
            use = left.get(name) or left.setdefault(name, dict(home.uses[name]))
            for carrier in use:
                if leaves_fuel and carrier == ELECTRICITY:
                    continue
                removed = use[carrier] * measure.share
                use[carrier] -= removed
                less[carrier] = less.get(carrier, 0) + removed
                less[ELECTRICITY] -= removed * measure.electricity_added
                if carrier == ELECTRICITY:
                    power_saved += removed
                    freed += removed * home.own_power_share(name)

    generated = sum(measure.generates_kwh for measure in measures)
    own_use = sum(measure.generates_kwh * measure.own_use_share for measure in measures)
    if own_use and homes.daylight_share is not None:
        still_used = home.energy.get(ELECTRICITY, 0) - power_saved
        own_use = min(own_use, homes.daylight_share * still_used)
    exported = generated - own_use
    power_price = home.prices[ELECTRICITY]
    export_price = min(homes.export_price, power_price)
    return Saving(
        kwh=sum(less.values()) + generated,
        money=sum(kwh * home.prices[carrier] for carrier, kwh in less.items())
        + (own_use - freed) * power_price
        + (exported + freed) * export_price,
        co2=sum(kwh * homes.carriers[carrier].co2 for carrier, kwh in less.items())
        + generated * homes.carriers[ELECTRICITY].co2,
        own_use=own_use,
        exported=exported,
        less=less,
    )
