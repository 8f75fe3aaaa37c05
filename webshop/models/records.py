"""What a household said and did in a trial. Each key makes a second copy impossible."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webshop.models.database import Base
from webshop.models.participants import Trial, new_token


class Answer(Base):
    __tablename__ = "answer"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    measure_id: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    answer: Mapped[bool | None]  # None: does not apply, or not sure
    unsure: Mapped[bool] = mapped_column(default=False)


class Judgement(Base):
    """About one measure or attribute, on one page of an arm's intake."""

    __tablename__ = "judgement"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    asked: Mapped[str] = mapped_column(primary_key=True)
    page: Mapped[int] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]
    value: Mapped[int | None]
    opened: Mapped[bool | None]
    at: Mapped[datetime]
    shown_at: Mapped[datetime | None]


class Mark(StrEnum):
    CHOSEN = "chosen"
    ALREADY_DONE = "already_done"
    NOT_FOR_ME = "not_for_me"


class Choice(Base):
    __tablename__ = "choice"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    measure_id: Mapped[str] = mapped_column(primary_key=True)
    mark: Mapped[str]
    at: Mapped[datetime]
    planned_for: Mapped[date | None]
    ticked_off_at: Mapped[datetime | None]


class Event(Base):
    __tablename__ = "event"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    # The script's name for one page load, or "" for what the server saw in a form.
    page: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    step: Mapped[str]
    kind: Mapped[str]
    measure_id: Mapped[str | None]
    position: Mapped[int | None]


class Response(Base):
    __tablename__ = "response"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    item: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[int]


class FieldAnswer(Base):
    """To a questionnaire's single question: a number, a choice's number, or text."""

    __tablename__ = "field_answer"

    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Status(StrEnum):
    BEFORE = "before"
    DONE = "done"
    PARTLY = "partly"
    ARRANGED = "arranged"
    INTEND = "intend"
    DROPPED = "dropped"
    NOT_TICKED = "not_ticked"  # in a blind follow-up, which asks only what was done


class Barrier(StrEnum):
    TIME = "time"
    FORGOT = "forgot"
    COST = "cost"
    KNOW_HOW = "know_how"
    COMFORT = "comfort"
    HOUSEMATES = "housemates"
    LANDLORD = "landlord"
    IMPOSSIBLE = "impossible"
    OTHER = "other"


class FollowUp(Base):
    __tablename__ = "follow_up"

    id: Mapped[int] = mapped_column(primary_key=True)
    trial_id: Mapped[int] = mapped_column(ForeignKey("trial.id"), index=True)
    token: Mapped[str] = mapped_column(unique=True, default=new_token)
    answered_at: Mapped[datetime | None]
    other_text: Mapped[str | None]
    blind: Mapped[bool] = mapped_column(default=False)  # answered without seeing the plan

    trial: Mapped[Trial] = relationship(lazy="joined", innerjoin=True)


class Report(Base):
    """What became of a measure: a chosen one, or another that was done since."""

    __tablename__ = "report"

    follow_up_id: Mapped[int] = mapped_column(ForeignKey("follow_up.id"), primary_key=True)
    measure_id: Mapped[str] = mapped_column(primary_key=True)
    status: Mapped[str]
    barrier: Mapped[str | None]
