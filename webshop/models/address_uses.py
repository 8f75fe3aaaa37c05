"""How often an address was used lately, known only by a keyed hash."""

from datetime import date, timedelta

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db, insert_rows, now

KEPT = timedelta(days=30)


class AddressUse(Base):
    __tablename__ = "address_use"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    times: Mapped[int]


_OWN = AddressUse.fingerprint == bindparam("own")
_RECENT = select(AddressUse.day, AddressUse.times).where(
    _OWN, AddressUse.day.between(bindparam("first"), bindparam("today"))
)
_ONCE_MORE = (
    update(AddressUse)
    .where(_OWN, AddressUse.day == bindparam("today"))
    .values(times=AddressUse.times + 1)
)


def uses_by_day(fingerprint: str) -> dict[date, int]:
    asked = {"own": fingerprint, "first": (now() - KEPT).date(), "today": now().date()}
    return dict(db.session.connection().execute(_RECENT, asked).all())


def note_use(fingerprint: str) -> None:
    asked = {"own": fingerprint, "today": (today := now().date())}
    if not db.session.connection().execute(_ONCE_MORE, asked).rowcount:
        insert_rows(AddressUse, {"fingerprint": fingerprint, "day": today, "times": 1})


def delete_old_uses() -> None:
    db.session.execute(delete(AddressUse).where(AddressUse.day <= (now() - KEPT).date()))
