"""What home.toml holds: prices, emissions, reference homes. See docs/reference/catalogue.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from webshop.language import Phrase

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]
Key = Annotated[str, Meta(pattern=r"^[a-z0-9-]{1,40}\Z")]
WebAddress = Annotated[str, Meta(pattern=r"^https?://[^\s<>\"]+\Z", max_length=500)]
Service = Literal["heating", "hot-water"]
ELECTRICITY = "electricity"
OWN_PANELS = "own-panels"


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Bill(Part, frozen=True):
    """How a carrier appears on a bill, and the figures that a household could find there."""

    unit: str
    kwh_per_unit: Positive
    use: tuple[Positive, Positive]
    price: tuple[Positive, Positive]


class Carrier(Part, frozen=True):
    price: Positive  # per kWh
    co2: Amount  # kg per kWh
    label: Phrase | None = None
    bill: Bill | None = None


class EndUse(Part, frozen=True):
    label: Phrase
    carrier: str
    kwh: Positive
    basis: str
    service: Service | None = None
    by_people: Share = 0
    needs: str | None = None
    otherwise: dict[str, Positive] = field(default_factory=dict)


class Feature(Part, frozen=True):
    label: Phrase | None = None
    share: Share = 1
    tick_box: Phrase | None = None


class Option(Part, frozen=True):
    """An answer on the page about the home, and how it departs from the reference home."""

    label: Phrase
    scales: dict[str, Positive] = field(default_factory=dict)
    features: dict[str, Share] = field(default_factory=dict)
    building_cost: Positive = 1
    supplies: dict[Service, dict[str, Positive]] = field(default_factory=dict)


class Link(Part, frozen=True):
    label: Phrase
    url: WebAddress


class Homes(Part, frozen=True, eq=False):
    description: Phrase
    currency: Annotated[str, Meta(min_length=1, max_length=5)]
    prices_basis: Phrase
    export_price: Amount
    carriers: dict[Key, Carrier]
    end_uses: dict[Key, EndUse]
    people: Positive = 3
    cost_factor: Positive = 1
    daylight_share: Annotated[float, Meta(ge=0, le=0.9)] | None = None
    features: dict[Key, Feature] = field(default_factory=dict)
    dwellings: dict[Key, Option] = field(default_factory=dict)
    ages: dict[Key, Option] = field(default_factory=dict)
    heating: dict[Key, Option] = field(default_factory=dict)
    help: tuple[Link, ...] = ()
    subsidies: tuple[Link, ...] = ()

    @property
    def tick_boxes(self) -> dict[str, Phrase]:
        return {name: each.tick_box for name, each in self.features.items() if each.tick_box}
