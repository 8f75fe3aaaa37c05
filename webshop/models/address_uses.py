"""How often an address was used lately, known only by a keyed hash."""

from datetime import date, timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db, now

KEPT = timedelta(days=30)


class AddressUse(Base):
    __tablename__ = "address_use"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    times: Mapped[int]


def uses_by_day(fingerprint: str) -> dict[date, int]:
    uses = select(AddressUse.day, AddressUse.times).where(AddressUse.fingerprint == fingerprint)
    recent = AddressUse.day.between((now() - KEPT).date(), now().date())
    return dict(db.session.execute(uses.where(recent)).all())


def note_use(fingerprint: str) -> None:
    today = {"fingerprint": fingerprint, "day": now().date()}
    if use := db.session.get(AddressUse, today, populate_existing=True):
        use.times += 1
    else:
        db.session.add(AddressUse(**today, times=1))


def delete_old_uses() -> None:
    db.session.execute(delete(AddressUse).where(AddressUse.day <= (now() - KEPT).date()))
