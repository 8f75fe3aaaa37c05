"""Mail that waits to be sent. It is written out only when it goes, so it holds no address."""

from datetime import datetime
from enum import StrEnum
from secrets import token_hex

from sqlalchemy import ColumnElement, ForeignKey, Index, or_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webshop.models.database import Base
from webshop.models.participants import NEVER_REUSED, Trial
from webshop.models.records import FollowUp

WITHHELD = "that address has had too much mail"


def new_message_key() -> str:
    return token_hex(16)


class MailKind(StrEnum):
    """In the order in which they go."""

    PLAN = "plan"
    INVITATION = "invitation"  # to come back
    FOLLOW_UP = "follow_up"
    REMINDER = "reminder"


class Mail(Base):
    __tablename__ = "mail"
    __table_args__ = (Index(None, "kind", "due_at"), NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), index=True)
    follow_up_id: Mapped[int | None] = mapped_column(ForeignKey("follow_up.id"), index=True)
    kind: Mapped[str]
    message_key: Mapped[str] = mapped_column(default=new_message_key)  # same on every retry
    due_at: Mapped[datetime | None]  # None once sent or given up
    retry_at: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=0)
    sent_at: Mapped[datetime | None]
    error: Mapped[str | None]
    streak: Mapped[int] = mapped_column(default=0)  # failures in a row with that error
    held_up: Mapped[bool] = mapped_column(default=False)  # by something that an operator must mend

    trial: Mapped[Trial] = relationship(lazy="joined", innerjoin=True)
    follow_up: Mapped[FollowUp | None] = relationship()

    @classmethod
    def is_of(cls, *kinds: MailKind) -> ColumnElement[bool]:
        """For a few households' mail. By the bare column, SQLite would search all of that kind."""
        return or_(*(cls.kind + "" == kind for kind in kinds))
