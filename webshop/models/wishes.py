"""Who withdrew or stopped their mail, so that restoring an older backup does not undo it."""

from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column

from webshop.models.database import Base, db
from webshop.models.participants import Participant
from webshop.models.site import fingerprint


class WishKind(StrEnum):
    STOP = "stop"
    ERASE = "erase"


class Wish(Base):
    __tablename__ = "wish"

    participant_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    kind: Mapped[str]
    whose: Mapped[str]  # after a restore, the same number can be someone else's


def whose(participant: Participant) -> str:
    return fingerprint(participant.consented_at.isoformat(), f"wish {participant.id}")


def note_wish(participant: Participant, kind: WishKind) -> None:
    db.session.merge(Wish(participant_id=participant.id, kind=kind, whose=whose(participant)))
