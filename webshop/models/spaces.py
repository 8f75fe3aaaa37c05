"""Versions of the learnt latent space. Without one, the space comes from the attributes."""

from datetime import datetime
from functools import lru_cache

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.designs.schema import Design
from webshop.models.database import Base, db, now
from webshop.models.people import PeopleVersion
from webshop.models.site import set_site_value, site_value
from webshop.models.studies import Study, materials
from webshop.recommenders.listing import Stock
from webshop.recommenders.space import Learnt

CHOSEN = "space"  # a site value


class SpaceVersion(Base):
    """Never changed or deleted."""

    __tablename__ = "space_version"

    id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    origin: Mapped[str]
    content: Mapped[str]  # JSON


def chosen_space() -> int | None:
    """For new studies: the last that was trained or gone back to. None is the attributes'."""
    chosen = site_value(CHOSEN)
    if chosen is None:
        return db.session.scalar(select(func.max(SpaceVersion.id)))
    return int(chosen) or None


def choose_space(space_id: int | None) -> None:
    set_site_value(CHOSEN, str(space_id or 0))


def latest_space_for(design: Design) -> int | None:
    return chosen_space() if "space" in design.parts else None


def current_space_id(study: Study) -> int | None:
    """The version that a household starting now would get. A draft would have to open first."""
    if study.design.follows_latest_scale or study.state == "draft":
        return latest_space_for(study.design)
    return study.space_id


def stock(scale_id: int, space_id: int | None, people_id: int | None = None) -> Stock:
    return _stock(db.engine, scale_id, space_id, people_id)


@lru_cache(maxsize=32)
def _stock(_database: object, scale_id: int, space_id: int | None, people_id: int | None) -> Stock:
    pinned, learnt, people = materials(scale_id), None, None
    if space_id:
        content = db.session.get_one(SpaceVersion, space_id).content
        learnt = msgspec.json.decode(content, type=Learnt)
    if people_id:
        people = db.session.get_one(PeopleVersion, people_id).people
    return Stock(pinned.catalogue, pinned.scale, learnt, people)
