"""Who runs the site, and what for."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from webshop.designs import BUILTIN, read_design
from webshop.designs.organiser import Organiser
from webshop.errors import UserError
from webshop.models.database import transaction
from webshop.models.desk import log
from webshop.models.site import FRONT_STUDY, ORGANISER, set_site_value, site_value
from webshop.models.studies import all_studies, study_named
from webshop.studies.lifecycle import add_study
from webshop.studies.organiser import checked_organiser

Purpose = Literal["research", "advice"]


def site_organiser() -> Organiser:
    return msgspec.json.decode(site_value(ORGANISER) or "{}", type=Organiser)


def set_up(name: str, contact: str, purpose: Purpose | None) -> None:
    """Every study that has no organiser of its own gets this one. A purpose sets the front page."""
    new = checked_organiser({"name": name.strip(), "contact": contact.strip()})
    if not new.is_complete:
        raise UserError("Give both the organiser's name and a way to reach them.")
    with transaction():
        old = site_organiser()
        set_site_value(ORGANISER, msgspec.json.encode(new).decode())
        for study in all_studies():
            own = study.organiser
            inherited = [
                key for key in ("name", "contact") if getattr(own, key) in ("", getattr(old, key))
            ]
            updated = replace(own, **{key: getattr(new, key) for key in inherited})
            study.organiser_json = msgspec.json.encode(updated).decode()
        if purpose == "advice":
            if not study_named("advice"):
                add_study(read_design(BUILTIN["advice"]), "advice", opened=True)
            set_site_value(FRONT_STUDY, "advice")
        elif purpose and site_value(FRONT_STUDY) == "advice" and study_named("tailoring"):
            set_site_value(FRONT_STUDY, "tailoring")
        log(f"set the site's organiser to {new.name}" + (f", for {purpose}" if purpose else ""))
