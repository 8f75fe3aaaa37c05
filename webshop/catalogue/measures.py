"""What a measure is. docs/reference/catalogue.md describes each field."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from webshop.catalogue.homes import Amount, Share

Text = Annotated[str, Meta(min_length=1)]
Category = Literal[
    "heating", "insulation", "hot-water", "kitchen", "laundry", "lighting", "devices", "generation"
]
Effort = Literal["habit", "quick", "diy", "installer"]
Room = Literal[
    "whole-home", "living-room", "kitchen", "bathroom", "bedroom", "laundry", "utility", "outside"
]
Concern = Literal["cold", "damp", "bills", "frail"]
HOUSEHOLD_TEXT = ("title", "question", "why", "how", "warning", "saving_basis", "cost_basis")
TRANSLATED = (*HOUSEHOLD_TEXT, "keywords")


class Measure(Struct, frozen=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"^[a-z0-9-]+\Z")]
    category: Category
    icon: str
    title: Text
    question: Text
    why: Text
    how: Text
    warning: str
    end_uses: tuple[str, ...]
    share: Share
    electricity_added: Amount
    generates_kwh: Amount
    own_use_share: Share
    alternatives: str
    saving_calculation: str
    saving_basis: str
    cost_low: Amount
    cost_high: Amount
    cost_basis: str
    effort: Effort
    tenants: Literal["yes", "ask", "no"]
    needs: tuple[str, ...]
    adoption_percent: float | None
    difficulty: float
    difficulty_sd: Annotated[float, Meta(gt=0)]
    difficulty_basis: str
    room: Room = "whole-home"
    avoid_when: tuple[Concern, ...] = ()
    ruled_out_by: tuple[str, ...] = ()
    settled_by_home: Literal["yes", "no"] = "no"
    keywords: str = ""
    comfort: Literal["less", "same", "more"] = "same"
