"""Versions of what a study has learnt about kinds of people."""

from datetime import datetime

from sqlalchemy import ForeignKey, func, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db, now
from webshop.models.studies import Study
from webshop.recommenders.people import People


class PeopleVersion(Base):
    """Never changed. Its number is not used again, since workers keep what they have read."""

    __tablename__ = "people_version"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("study.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    simulated: Mapped[bool]  # learnt from the study's simulated households, and only for them
    evidence: Mapped[str]  # a digest, which changes when there is something else to learn from
    content: Mapped[str]  # JSON

    @property
    def people(self) -> People:
        return People.unpack(self.content)

    def copy_for(self, preview: Study) -> "PeopleVersion":
        kept = ("created_at", "simulated", "evidence", "content")
        return PeopleVersion(study_id=preview.id, **{name: getattr(self, name) for name in kept})


def current_people_id(study: Study) -> int | None:
    """The version that a household would get now."""
    if "people" not in study.design.parts:
        return None
    own = {"study_id": study.id, "simulated": bool(study.simulation_json)}
    return db.session.scalar(select(func.max(PeopleVersion.id)).filter_by(**own))


def current_people(study: Study) -> PeopleVersion | None:
    version = current_people_id(study)
    return db.session.get(PeopleVersion, version) if version else None
