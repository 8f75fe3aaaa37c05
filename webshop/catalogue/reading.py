"""Translations of measures from spreadsheets, and homes from a TOML file."""

from pathlib import Path

from webshop.catalogue.cells import read_text
from webshop.catalogue.homes import ELECTRICITY, Homes
from webshop.catalogue.measures import TRANSLATED, Measure
from webshop.errors import UserError
from webshop.tables import Table
from webshop.toml_files import read_toml


def read_translation(table: Table, suffix: str = "") -> dict[str, dict[str, str]]:
    """An empty cell leaves the original, so that no warning can go missing."""
    places = {"id": table.find("id")} | {name: table.find(name + suffix) for name in TRANSLATED}
    translation = {}
    for row in map(table.row, range(len(table.cells))):
        texts = {name: read_text(name, row[n]) for name, n in places.items() if n is not None}
        texts["id"] = texts["id"].lower()
        translation[texts["id"]] = {name: text for name, text in texts.items() if text}
    return translation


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
