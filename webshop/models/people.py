"""Versions of what a study has learnt about kinds of people."""

from datetime import datetime

from sqlalchemy import ForeignKey, func, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db, now
from webshop.models.studies import Study


class PeopleVersion(Base):
    """Never changed. Its number is not used again, since workers keep what they have read."""

    __tablename__ = "people_version"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("study.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    origin: Mapped[str]
    content: Mapped[str]  # JSON


def current_people_id(study: Study) -> int | None:
    """The version that a household would get now."""
    if "people" not in study.design.parts:
        return None
    return db.session.scalar(select(func.max(PeopleVersion.id)).filter_by(study_id=study.id))
