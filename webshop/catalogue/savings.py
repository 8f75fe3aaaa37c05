"""What a set of measures saves in a year and costs, with overlaps counted once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

from webshop.catalogue.home import Energy, Home
from webshop.catalogue.homes import ELECTRICITY
from webshop.catalogue.measures import Measure


@dataclass(frozen=True)
class Saving:
    kwh: float
    money: float
    co2: float  # kg
    less: Energy  # negative where a carrier is used more, as after a switch of fuel
    own_use: float  # kWh generated, and used at home
    exported: float  # kWh generated, and fed into the grid


def plan_saving(measures: Iterable[Measure], home: Home) -> Saving:
    return _combined(counted(measures, home), home)


def counted(measures: Iterable[Measure], home: Home) -> list[Measure]:
    """The measures that add to a total: of alternatives, the one that saves the most money."""
    groups: dict[tuple[str, str], list[Measure]] = {}
    for measure in measures:
        key = (measure.alternatives, "") if measure.alternatives else ("", measure.id)
        groups.setdefault(key, []).append(measure)
    return [
        max(group, key=lambda m: (_combined([m], home).money, m.id)) if group[1:] else group[0]
        for group in groups.values()
    ]


def cost(measures: Iterable[Measure], home: Home) -> tuple[float, float]:
    """From and to, before subsidy. Work on the building's shell grows with the building."""
    low = high = 0.0
    for measure in measures:
        on_shell = measure.category == "insulation" and measure.effort == "installer"
        factor = home.homes.cost_factor * (home.building_cost if on_shell else 1)
        low, high = low + measure.cost_low * factor, high + measure.cost_high * factor
    return low, high


def payback_years(price: float, saving: Saving) -> float:
    return price / saving.money if saving.money > 0 else inf


def after(measures: Iterable[Measure], home: Home) -> Home:
    """The home once these are carried out, so that the next measure saves only what is left."""
    done = counted(measures, home)
    uses = {name: dict(use) for name, use in home.uses.items()}
    for name, (left, added) in _what_is_left(done, home).items():
        uses[name] = {carrier: kwh * left for carrier, kwh in uses[name].items()}
        if added:
            uses[name][ELECTRICITY] = uses[name].get(ELECTRICITY, 0) + added
    return replace(home, uses=uses)


def _what_is_left(measures: list[Measure], home: Home) -> dict[str, tuple[float, float]]:
    """For each end use that changes: the share that remains, and the electricity that is added."""
    changed: dict[str, tuple[float, float]] = {}
    # Fuel switches come last: a heat pump supplies only what insulation has left.
    for measure in sorted(measures, key=lambda measure: measure.electricity_added):
        for name in measure.end_uses:
            left, added = changed.get(name, (1, 0))
            removed = left * measure.share
            added += removed * sum(home.uses[name].values()) * measure.electricity_added
            changed[name] = left - removed, added
    return changed


def _combined(measures: list[Measure], home: Home) -> Saving:
    homes, less = home.homes, {ELECTRICITY: 0.0}
    power_saved = freed = 0.0  # power from the home's panels that it stops using is exported
    for name, (left, added) in _what_is_left(measures, home).items():
        for carrier, kwh in home.uses[name].items():
            less[carrier] = less.get(carrier, 0) + kwh * (1 - left)
        less[ELECTRICITY] -= added
        power = home.uses[name].get(ELECTRICITY, 0) * (1 - left)
        power_saved += power
        freed += power * home.own_power_share(name)

    generated = sum(measure.generates_kwh for measure in measures)
    own_use = sum(measure.generates_kwh * measure.own_use_share for measure in measures)
    if own_use and homes.daylight_share is not None:
        own_use = min(own_use, homes.daylight_share * (home.energy[ELECTRICITY] - power_saved))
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
        less=less,
        own_use=own_use,
        exported=exported,
    )
