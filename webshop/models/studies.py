"""Studies, and the versions of the catalogue and scale that they pin."""

from datetime import datetime
from functools import lru_cache
from hashlib import sha256

import msgspec
from sqlalchemy import BigInteger, ForeignKey, bindparam, func, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.designs.organiser import Organiser
from webshop.designs.schema import Design
from webshop.models.database import Base, db, now


class CatalogueVersion(Base):
    __tablename__ = "catalogue_version"

    id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    content: Mapped[str]  # JSON, never changed


class ScaleVersion(Base):
    __tablename__ = "scale_version"

    id: Mapped[int] = mapped_column(primary_key=True)
    catalogue_id: Mapped[int] = mapped_column(ForeignKey("catalogue_version.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    origin: Mapped[str]
    base_id: Mapped[int | None] = mapped_column(ForeignKey("scale_version.id"))  # its prior
    content: Mapped[str]  # JSON, never changed


class Study(Base):
    __tablename__ = "study"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    design_json: Mapped[str]
    seed: Mapped[int] = mapped_column(BigInteger)
    scale_id: Mapped[int] = mapped_column(ForeignKey("scale_version.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    opened_at: Mapped[datetime | None]
    closed_at: Mapped[datetime | None]
    enrolled: Mapped[int] = mapped_column(default=0)
    assigned: Mapped[int] = mapped_column(default=0)
    turns: Mapped[dict[str, int]] = mapped_column(default=dict)  # assigned, in each stratum
    withdrawn: Mapped[dict[str, int]] = mapped_column(default=dict)  # by first arm; "" for none
    organiser_json: Mapped[str | None]
    arrived: Mapped[int] = mapped_column(default=0)
    simulating_until: Mapped[datetime | None]  # put off for as long as a simulation runs
    paused_at: Mapped[datetime | None]
    preview_of: Mapped[str | None]  # a preview is a hidden study of its own, so it counts nowhere
    preview_arm: Mapped[str | None]  # the one that everyone in it gets
    simulation_json: Mapped[str | None]  # the assumptions behind its households
    space_id: Mapped[int | None]  # a space_version, if its design uses one and there was one

    @property
    def simulated(self) -> bool:
        return bool(self.simulation_json or self.preview_of)

    @property
    def participants(self) -> int:
        """Those who consented, less those who withdrew and were erased."""
        return self.enrolled - sum(self.withdrawn.values())

    @property
    def withdrawals(self) -> str:
        by_arm = sorted(self.withdrawn.items())
        return ", ".join(f"{n:,} {f'in {arm}' if arm else 'with no arm'}" for arm, n in by_arm)

    @property
    def state(self) -> str:
        if self.simulated or not self.opened_at:
            return "simulated" if self.simulated else "draft"
        return "closed" if self.closed_at else "paused" if self.paused_at else "open"

    @property
    def design(self) -> Design:
        return _design(self.design_json)

    @property
    def fingerprint(self) -> str:
        """Of the design as stored, so that no later release changes it."""
        return sha256(self.design_json.encode()).hexdigest()[:16]

    @property
    def organiser(self) -> Organiser:
        return msgspec.json.decode(self.organiser_json or "{}", type=Organiser)

    def current_scale_id(self) -> int:
        """The version that a household starting now would get."""
        if not self.design.follows_latest_scale:
            return self.scale_id
        return db.session.scalars(select(func.max(ScaleVersion.id))).one()


class Logo(Base):
    """Apart from the study, which every page reads."""

    __tablename__ = "logo"

    study_id: Mapped[int] = mapped_column(ForeignKey("study.id"), primary_key=True)
    media_type: Mapped[str]
    content: Mapped[bytes]


class Materials(msgspec.Struct, frozen=True):
    """A scale version, with the catalogue that it is a scale of."""

    scale: Scale
    catalogue: Catalogue
    catalogue_id: int


_NAMED = select(Study).where(Study.name == bindparam("name"))
_LOCKED = (
    select(Study)
    .where(Study.id == bindparam("id"))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True, autoflush=False)
)


def lock_study(study: Study) -> None:
    """Until the transaction ends. It is read afresh, so call this before changing it."""
    db.session.scalars(_LOCKED, {"id": study.id}).one()


def materials(scale_id: int) -> Materials:
    return _materials(db.engine, scale_id)


def all_studies() -> list[Study]:
    return list(db.session.scalars(select(Study).filter_by(preview_of=None).order_by(Study.id)))


def study_named(name: str) -> Study | None:
    return db.session.scalar(_NAMED, {"name": name})


@lru_cache(maxsize=64)
def _design(design_json: str) -> Design:
    return msgspec.json.decode(design_json, type=Design)


@lru_cache(maxsize=32)
def _materials(_database: object, scale_id: int) -> Materials:
    scale = db.session.get_one(ScaleVersion, scale_id)
    catalogue = db.session.get_one(CatalogueVersion, scale.catalogue_id)
    return Materials(
        msgspec.json.decode(scale.content, type=Scale),
        msgspec.json.decode(catalogue.content, type=Catalogue),
        catalogue.id,
    )
