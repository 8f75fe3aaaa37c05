"""Versions of the learnt latent space. Without one, the space comes from the attributes."""

from datetime import datetime
from functools import lru_cache

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.designs.schema import Design
from webshop.models.database import Base, db, now
from webshop.models.studies import Study, materials
from webshop.recommenders.listing import Stock
from webshop.recommenders.space import Learnt


class SpaceVersion(Base):
    """Never changed or deleted."""

    __tablename__ = "space_version"

    id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    origin: Mapped[str]
    content: Mapped[str]  # JSON


def latest_space_for(design: Design) -> int | None:
    if "space" not in design.parts:
        return None
    return db.session.scalar(select(func.max(SpaceVersion.id)))


def current_space_id(study: Study) -> int | None:
    """The version that a household starting now would get."""
    return latest_space_for(study.design) if study.design.follows_latest_scale else study.space_id


def stock(scale_id: int, space_id: int | None) -> Stock:
    return _stock(db.engine, scale_id, space_id)


@lru_cache(maxsize=32)
def _stock(_database: object, scale_id: int, space_id: int | None) -> Stock:
    pinned, learnt = materials(scale_id), None
    if space_id:
        content = db.session.get_one(SpaceVersion, space_id).content
        learnt = msgspec.json.decode(content, type=Learnt)
    return Stock(pinned.catalogue, pinned.scale, learnt)
