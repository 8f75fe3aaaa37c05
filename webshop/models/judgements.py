"""Storing what a household says on an intake's page, and reading it back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import insert, select

from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.records import Judgement
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Said


@dataclass(frozen=True)
class Reply:
    page: Page
    values: dict[tuple[Asked, str], int | None]  # for all that it asks, about each subject
    opened: frozenset[str] | None = None  # whose details; None where no script could tell

    @property
    def said(self) -> list[Said]:
        page = self.page
        return [
            Said(asked, page.number, subject, self.values[asked, subject])
            for asked in page.asks
            for subject in page.subjects
        ]

    def rows(self, at: datetime) -> list[dict[str, Any]]:
        return [
            each._asdict()
            | {
                "position": self.page.subjects.index(each.subject) + 1,
                "opened": None if self.opened is None else each.subject in self.opened,
                "at": at,
            }
            for each in self.said
        ]


def store_reply(trial: Trial, reply: Reply) -> list[Said]:
    rows = [row | {"trial_id": trial.id} for row in reply.rows(now())]
    db.session.execute(insert(Judgement).execution_options(render_nulls=True), rows)
    return reply.said


def said_so_far(trial: Trial) -> tuple[Said, ...]:
    """In this arm, in any round."""
    if not trial.design.preferences:
        return ()
    own = (Trial.participant_id == trial.participant_id, Trial.position == trial.position)
    said = select(Judgement.asked, Judgement.page, Judgement.subject, Judgement.value).join(Trial)
    rows = db.session.execute(said.where(*own).order_by(Judgement.page, Judgement.position))
    return tuple(Said(*row) for row in rows)
