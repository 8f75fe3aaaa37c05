"""Who takes part, and where each stands in the journey."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property, lru_cache
from secrets import choice, token_urlsafe

import msgspec
from sqlalchemy import (
    ColumnElement,
    ForeignKey,
    Index,
    String,
    UniqueConstraint,
    bindparam,
    func,
    or_,
    select,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home, HomeAnswers, own_home
from webshop.catalogue.scale import Scale
from webshop.designs.schema import Design
from webshop.designs.steps import AboutHome, ComeBack, Information, Shop, Step
from webshop.language import SOURCE, Language, spoken
from webshop.models.database import Base, db
from webshop.models.spaces import stock
from webshop.models.studies import Materials, Study, materials
from webshop.recommenders.listing import Stock

# SQLite would give an erased row's number to the next, and a cookie or a sender may still hold it.
NEVER_REUSED = {"sqlite_autoincrement": True}


def new_token() -> str:
    # Ends in a letter: a mail program may take a trailing - or _ for punctuation.
    return token_urlsafe(18) + "w"


def new_code() -> str:
    """59 bits, to be typed from paper, so without characters that look alike."""
    return "".join(choice("23456789ABCDEFGHJKMNPQRSTVWXYZ") for _ in range(12))


class Household(Base):
    __tablename__ = "household"

    id: Mapped[int] = mapped_column(primary_key=True)


class Participant(Base):
    __tablename__ = "participant"
    __table_args__ = (
        UniqueConstraint("browser_key", "study_id"),
        Index(None, "study_id", "external_id", unique=True),
        Index(None, "number"),  # for invitations
        NEVER_REUSED,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("study.id"), index=True)
    household_id: Mapped[int] = mapped_column(ForeignKey("household.id"), index=True)
    number: Mapped[int]  # in order of arrival in the study; seeds the random draws
    browser_key: Mapped[str]
    token: Mapped[str] = mapped_column(unique=True, default=new_token)
    code: Mapped[str | None] = mapped_column(unique=True, index=True)
    language: Mapped[Language] = mapped_column(String, default=SOURCE)
    simulated: Mapped[bool] = mapped_column(default=False)
    device: Mapped[str | None]
    consent_version: Mapped[str]
    consented_at: Mapped[datetime]
    address_given_at: Mapped[datetime | None]
    follow_up_consented_at: Mapped[datetime | None]
    mail_stopped_at: Mapped[datetime | None]
    address_erased_at: Mapped[datetime | None]  # by the site, once no more mail was due
    external_id: Mapped[str | None]  # from a panel, a list or a personal link
    arms: Mapped[list[str]] = mapped_column(default=list)  # in turn; several within subjects
    screened_out: Mapped[bool] = mapped_column(default=False)
    speeder: Mapped[bool] = mapped_column(default=False)
    straight_liner: Mapped[bool] = mapped_column(default=False)
    failed_check: Mapped[bool] = mapped_column(default=False)
    repeated_address: Mapped[bool] = mapped_column(default=False)
    excluded: Mapped[bool | None]  # by a researcher, who overrules the design's rules either way
    exclusion_reason: Mapped[str | None]

    study: Mapped[Study] = relationship(lazy="joined", innerjoin=True)

    @property
    def has_address(self) -> bool:
        return bool(self.address_given_at and not (self.mail_stopped_at or self.address_erased_at))

    @classmethod
    def is_excluded(cls, design: Design) -> ColumnElement[bool]:
        by_rule = or_(*(getattr(cls, flag) for flag in design.exclusion_rules))
        return func.coalesce(cls.excluded, by_rule)

    @classmethod
    def teaches_the_scale(cls, studies: list[Study]) -> ColumnElement[bool]:
        excluded = ((cls.study_id == study.id) & cls.is_excluded(study.design) for study in studies)
        return ~or_(cls.simulated, *excluded)

    @property
    def why_excluded(self) -> str | None:
        if self.excluded is not None:
            return self.exclusion_reason if self.excluded else None
        broken = [flag for flag in self.study.design.exclusion_rules if getattr(self, flag)]
        return f"rule: {', '.join(broken)}" if broken else None


def lock_participant(participant_id: int) -> None:
    """Until the transaction ends. On SQLite, a writer already has the database to itself."""
    if db.engine.name != "sqlite":
        # On its own: a query that waited for a lock would join rows from before the wait.
        own = select(Participant.id).where(Participant.id == participant_id)
        db.session.execute(own.with_for_update(key_share=True))


class Invitation(Base):
    """Someone on a study's list, whether or not they have come."""

    __tablename__ = "invitation"

    study_id: Mapped[int] = mapped_column(ForeignKey("study.id"), primary_key=True)
    folded: Mapped[str] = mapped_column(primary_key=True)  # the code, in no letter case
    code: Mapped[str]
    position: Mapped[int]
    arm: Mapped[str | None]
    token: Mapped[str] = mapped_column(unique=True, default=new_token)


class Address(Base):
    """Apart from the answers, so that either can be erased without the other."""

    __tablename__ = "address"

    participant_id: Mapped[int] = mapped_column(ForeignKey("participant.id"), primary_key=True)
    email: Mapped[str]
    folded: Mapped[str] = mapped_column(index=True)  # in lower case, to find it by
    corrections: Mapped[int] = mapped_column(default=0)


class ListFacts(msgspec.Struct, frozen=True):
    """About a short or sorted list, kept because a later release might work them out otherwise."""

    ranks: dict[str, int] = {}  # by the ranker
    diversity: float | None = None
    obscurity: float | None = None
    sorted_by: str = ""
    level: float | None = None  # of diversity, where personality set it
    like_baseline: float | None = None  # the rank correlation with the first arm's rows
    members: tuple[int, ...] = ()  # the numbers of the participants that it was made for


class Trial(Base):
    """One pass through a design's steps."""

    __tablename__ = "trial"
    __table_args__ = (
        UniqueConstraint("participant_id", "round", "position"),
        # The desk counts from this alone, and need not read every trial's list.
        Index(
            "ix_trial_flow",
            "participant_id",
            "round",
            "position",
            "arm",
            "steps_done",
            "finished_at",
        ),
        NEVER_REUSED,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    participant_id: Mapped[int] = mapped_column(ForeignKey("participant.id"))
    round: Mapped[int] = mapped_column(default=1)
    position: Mapped[int] = mapped_column(default=1)
    scale_id: Mapped[int] = mapped_column(ForeignKey("scale_version.id"))
    steps_done: Mapped[int] = mapped_column(default=0)
    home_json: Mapped[str | None]
    carried_out: Mapped[list[str]] = mapped_column(default=list)  # in earlier rounds
    also_done: Mapped[str | None]  # `done_too`, with spaces between
    questions: Mapped[list[str]] = mapped_column(default=list)
    answered_at: Mapped[datetime | None]
    ability: Mapped[float | None]
    ability_se: Mapped[float | None]
    arm: Mapped[str | None]
    assigned_at: Mapped[datetime | None]
    space_id: Mapped[int | None]  # a space_version
    people_id: Mapped[int | None]  # a people_version
    # The list as shown; empty until the shop.
    order: Mapped[list[str]] = mapped_column("list_order", default=list)
    highlighted: Mapped[list[str]] = mapped_column(default=list)
    lists: Mapped[dict[str, list[str]]] = mapped_column(default=dict)  # if it is dealt into any
    opens_at: Mapped[int | None]
    list_json: Mapped[str | None]
    place: Mapped[str | None]  # the measure at which the household last was
    events_logged: Mapped[int] = mapped_column(default=0)
    finished_at: Mapped[datetime | None]
    closed: Mapped[bool] = mapped_column(default=False)  # the plan can no longer change

    participant: Mapped[Participant] = relationship(lazy="joined", innerjoin=True)

    @cached_property
    def design(self) -> Design:
        return self.participant.study.design

    @cached_property
    def _materials(self) -> Materials:
        return materials(self.scale_id)

    @property
    def catalogue(self) -> Catalogue:
        """In the language that is being spoken."""
        return self._materials.catalogue.in_language(spoken.get())

    @property
    def scale(self) -> Scale:
        return self._materials.scale

    @property
    def stock(self) -> Stock:
        return stock(self.scale_id, self.space_id, self.people_id)

    @property
    def done_too(self) -> set[str]:
        """Besides its answers: what it said it does with a rating, or in an earlier turn."""
        return set((self.also_done or "").split())

    @done_too.setter
    def done_too(self, measures: set[str]) -> None:
        self.also_done = " ".join(sorted(measures)) or None

    @property
    def has_yet_to_come_back(self) -> bool:
        return any(isinstance(step, ComeBack) for step in self.design.steps[self.steps_done :])

    @property
    def has_list(self) -> bool:
        """An arm's intake comes between assignment and the list."""
        return self.opens_at is not None

    @property
    def list_facts(self) -> ListFacts:
        return msgspec.json.decode(self.list_json or "{}", type=ListFacts)

    @property
    def home(self) -> Home:
        """As it is in this round."""
        return home_of(self._materials.catalogue, self.home_json, tuple(self.carried_out))

    @property
    def current_step(self) -> Step | None:
        ahead = self.design.steps[self.steps_done :]
        return ahead[0] if ahead and not self.closed else None

    @property
    def can_shop(self) -> bool:
        """From entering the shop until the plan is final, so that Back leads to a shop that works.

        A page to read after the shop, such as a debriefing, makes it final too.
        """
        if not self.has_list or self.closed:
            return False
        design = self.design
        seen = design.steps[design.steps.index(design.shop) : self.steps_done + 1]
        final = not design.plan.interactive and any(isinstance(step, Information) for step in seen)
        return bool(seen) and not final

    def progress(self, step: Step) -> tuple[int, int]:
        """Which of how many pages that step is, with those that are repeated for each arm."""
        design = self.design
        repeated = len(design.for_each_arm)
        number = design.steps.index(step) + 1 + (self.position - 1) * repeated
        return number, len(design.steps) + (len(design.arms) - 1) * repeated

    def can_visit(self, step: Step) -> bool:
        if isinstance(step, Shop):
            return self.can_shop
        correcting = (
            isinstance(step, AboutHome)
            and self.home_json
            and not self.closed
            and self.position == 1
        )
        return bool(correcting) or step == self.current_step


@lru_cache(maxsize=256)
def home_of(catalogue: Catalogue, described: str | None, carried_out: tuple[str, ...]) -> Home:
    home = catalogue.reference_home
    if described:
        home = own_home(catalogue.homes, msgspec.json.decode(described, type=HomeAnswers))
    included = home.answers.includes if home.answers else ()
    since = tuple(m for m in catalogue.measures if m.id in carried_out and m.id not in included)
    return replace(home, carried_out=since) if since else home


_ADDRESS = (
    select(Address)
    .where(Address.participant_id == bindparam("participant"))
    .execution_options(populate_existing=True)
)


def address_of(participant_id: int) -> Address | None:
    return db.session.scalar(_ADDRESS, {"participant": participant_id})
