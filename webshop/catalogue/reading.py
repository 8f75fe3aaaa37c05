"""Measures and their translations from spreadsheets, and homes from a TOML file."""

import re
from math import isnan
from pathlib import Path
from typing import get_type_hints

import msgspec

from webshop.catalogue.homes import ELECTRICITY, Homes
from webshop.catalogue.measures import HOUSEHOLD_TEXT, Measure
from webshop.errors import UserError
from webshop.tables import Table, number
from webshop.toml_files import read_toml

NUMBER_COLUMNS = [name for name, kind in get_type_hints(Measure).items() if kind is float]
LIST_COLUMNS = ("end_uses", "needs", "avoid_when", "ruled_out_by")
CHOICE_COLUMNS = ("category", "effort", "tenants", "room", "settled_by_home")
LARGE_COLUMNS = ("cost_low", "cost_high", "generates_kwh")


def read_measures(table: Table) -> tuple[Measure, ...]:
    fields = msgspec.structs.fields(Measure)
    columns = _columns(table, {field.name: field.required for field in fields})
    measures: dict[str, Measure] = {}
    for index, row_number in enumerate(table.row_numbers):
        row = table.row(index)
        try:
            measure = _measure({name: row[n] for name, n in columns.items()})
            if measures.setdefault(measure.id, measure) is not measure:
                raise ValueError(f"the id '{measure.id}' is there twice")
        except (ValueError, msgspec.ValidationError) as error:
            raise UserError(f"{table.name}, row {row_number}: {error}.") from None
    return tuple(measures.values())


def read_translation(table: Table) -> dict[str, dict[str, str]]:
    """An empty cell leaves the original, so that no warning can go missing."""
    columns = _columns(table, dict.fromkeys(("id", *HOUSEHOLD_TEXT), True) | {"keywords": False})
    return {
        row[columns["id"]]: {name: row[n] for name, n in columns.items() if row[n]}
        for row in map(table.row, range(len(table.row_numbers)))
    }


def read_homes(path: Path, measures: tuple[Measure, ...]) -> Homes:
    homes = read_toml(path, Homes)
    uses = homes.end_uses.values()
    options = [*homes.dwellings.values(), *homes.ages.values(), *homes.heating.values()]
    named = {
        "carriers": {ELECTRICITY}.union(
            *({use.carrier, *use.otherwise} for use in uses),
            *(supply for option in options for supply in option.supplies.values()),
        ),
        "end_uses": set().union(*(m.end_uses for m in measures), *(o.scales for o in options)),
        "features": {use.needs for use in uses if use.needs}.union(
            *(m.needs for m in measures), *(o.features for o in options)
        ),
    }
    for section, names in named.items():
        if absent := sorted(names - getattr(homes, section).keys()):
            raise UserError(
                f"{path.name} lacks [{section}.{absent[0]}], which it or a measure refers to."
            )
    for section in ("dwellings", "ages", "heating"):
        if not getattr(homes, section):
            raise UserError(f"{path.name} needs at least one [{section}.NAME].")
    for name, carrier in homes.carriers.items():
        bill = carrier.bill
        if bill and not bill.price[0] <= carrier.price * bill.kwh_per_unit <= bill.price[1]:
            raise UserError(
                f"{path.name}: the price of {name} is for one kWh, and comes to "
                f"{carrier.price * bill.kwh_per_unit:.2f} for each {bill.unit}. "
                "That is outside its own bill.price. "
                f"Divide the price on a bill by {bill.kwh_per_unit:g}."
            )
    return homes


def _columns(table: Table, required: dict[str, bool]) -> dict[str, int]:
    columns = {name: n for name in required if (n := table.find(name)) is not None}
    if absent := [name for name in required if required[name] and name not in columns]:
        raise UserError(f"{table.name} lacks the column(s) {', '.join(absent)}.")
    return columns


def _measure(cells: dict[str, str]) -> Measure:
    numbers = {name: number(cells[name]) for name in NUMBER_COLUMNS}
    for name, value in numbers.items():
        if isnan(value):
            raise ValueError(f"{name} must be a plain number, not '{cells[name]}'")
        if name in LARGE_COLUMNS and re.search(r"[.,]\d{3}$", cells[name]):  # 1.200: which?
            raise ValueError(f"write {name} without separators, not as '{cells[name]}'")
    lists = {name: cells[name].lower().split() for name in LIST_COLUMNS if name in cells}
    choices = {name: cells[name].lower() for name in CHOICE_COLUMNS if name in cells}
    return msgspec.convert(cells | numbers | lists | choices, Measure)
