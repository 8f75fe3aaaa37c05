"""Mail that waits to be sent. It is written out only when it goes, so it holds no address."""

from datetime import datetime
from enum import StrEnum
from secrets import token_hex

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webshop.models.database import Base
from webshop.models.participants import Trial
from webshop.models.records import FollowUp


class MailKind(StrEnum):
    PLAN = "plan"
    FOLLOW_UP = "follow_up"
    REMINDER = "reminder"


class Mail(Base):
    __tablename__ = "mail"

    id: Mapped[int] = mapped_column(primary_key=True)
    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), index=True)
    follow_up_id: Mapped[int | None] = mapped_column(ForeignKey("follow_up.id"))
    kind: Mapped[str]
    message_key: Mapped[str] = mapped_column(default=lambda: token_hex(16))  # same on every retry
    due_at: Mapped[datetime | None] = mapped_column(index=True)  # None once sent or given up
    attempts: Mapped[int] = mapped_column(default=0)
    sent_at: Mapped[datetime | None]
    error: Mapped[str | None]

    trial: Mapped[Trial] = relationship(lazy="joined", innerjoin=True)
    follow_up: Mapped[FollowUp | None] = relationship()
