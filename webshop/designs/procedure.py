"""How a study gets its households, gives them their arms, and decides who counts."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from webshop.catalogue.homes import WebAddress
from webshop.designs.notation import ModelError, parse_model
from webshop.designs.parts import Part

Flag = Literal["speeder", "straight_liner", "failed_check", "repeated_address"]
FLAGS = {
    "speeder": "Finished in less than the design's fastest time",
    "straight_liner": "Gave one number to all of a questionnaire's six or more statements",
    "failed_check": "Failed an attention check",
    "repeated_address": "Gave an address that another in the study had given",
    "screened_out": "Gave an answer that ends the journey, as in the adult check",
}
Code = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,40}\Z")]
RESERVED_PARAMETERS = ("k", "p", "lang", "shared")


class Assignment(Part, frozen=True):
    method: Literal["blocks", "random", "link", "list"] = "blocks"
    strata: Annotated[int, Meta(ge=1, le=5)] = 1
    within_subjects: bool = False

    def __post_init__(self) -> None:
        if self.strata > 1 and self.method != "blocks":
            raise ValueError("Only blocks can be stratified by ability")
        if self.within_subjects and self.method in ("link", "list"):
            raise ValueError("Within subjects, orders are given by blocks or at random")


class Recruiting(Part, frozen=True):
    via: Literal["open", "personal", "panel"] = "open"
    target: Annotated[int, Meta(ge=1, le=10_000_000)] | None = None
    id_parameter: Code = "id"
    completion_code: Code | None = None
    completion_url: WebAddress | None = None
    follow_up_code: Code | None = None
    screened_out_code: Code | None = None

    def __post_init__(self) -> None:
        if self.id_parameter in RESERVED_PARAMETERS:
            raise ValueError(f"The site itself uses '{self.id_parameter}' in links")
        if self.via == "panel" and not (self.completion_code or self.completion_url):
            raise ValueError("A panel needs a completion code or link")


class Analysis(Part, frozen=True):
    primary_outcome: Annotated[str, Meta(max_length=60)] = "n_implemented"
    exclude: tuple[Flag, ...] = ()
    fastest_seconds: Annotated[int, Meta(ge=0, le=3600)] = 45
    keep_for: Annotated[str, Meta(max_length=200)] = ""
    model: Annotated[str, Meta(max_length=10_000)] = ""  # in lavaan's notation

    def __post_init__(self) -> None:
        force_setattr(self, "model", self.model.replace("\r\n", "\n").strip())
        try:
            # Only its notation: to drop a scale or an arm, no one should have to edit it first.
            if self.model:
                parse_model(self.model)
        except ModelError as error:
            raise ValueError(str(error).rstrip(".")) from None
