"""Storing what a household says on an intake's page, and reading it back."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import bindparam, select

from webshop.designs.schema import Design
from webshop.designs.steps import Judging
from webshop.models.database import db, insert_rows, now
from webshop.models.participants import Trial
from webshop.models.records import Judgement
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Said

_SAID = (
    select(Trial.position, Judgement.asked, Judgement.page, Judgement.subject, Judgement.value)
    .join(Judgement)
    .where(Trial.participant_id == bindparam("participant"))
    .order_by(Judgement.page, Judgement.position)
)


@dataclass(frozen=True)
class Reply:
    page: Page
    values: dict[tuple[Asked, str], int | None]  # for all that it asks, about each subject
    opened: frozenset[str] | None = None  # whose details; None where no script could tell
    on_screen_ms: int | None = None

    @property
    def said(self) -> list[Said]:
        page = self.page
        return [
            Said(asked, page.number, subject, self.values[asked, subject])
            for asked in page.asks
            for subject in page.subjects
        ]

    def rows(self, at: datetime) -> list[dict[str, Any]]:
        on_screen = None if self.on_screen_ms is None else timedelta(milliseconds=self.on_screen_ms)
        return [
            each._asdict()
            | {
                "position": self.page.subjects.index(each.subject) + 1,
                "opened": None if self.opened is None else each.subject in self.opened,
                "at": at,
                "shown_at": None if on_screen is None else at - on_screen,
            }
            for each in self.said
        ]


def store_reply(trial: Trial, reply: Reply) -> list[Said]:
    rows = [row | {"trial_id": trial.id} for row in reply.rows(now())]
    insert_rows(Judgement, *rows)
    return reply.said


def asked_once(design: Design) -> list[Asked]:
    once = design.preferences and design.preferences.once
    intake = [Asked.WEIGHT, Asked.PICK, Asked.RATING, Asked.SINCE]
    return [Asked.READ, Asked.MOOD, *(intake if once else [])]


def said_so_far(trial: Trial) -> tuple[Said, ...]:
    """In this arm or for all arms, in any round."""
    if not any(isinstance(step, Judging) for step in trial.design.steps):
        return ()
    shared = asked_once(trial.design)
    rows = db.session.connection().execute(_SAID, {"participant": trial.participant_id})
    return tuple(
        Said(asked, page, subject, value)
        for turn, asked, page, subject, value in rows
        if turn == trial.position or (turn == 1 and asked in shared)
    )
