"""A study's records, trial by trial, read in batches so that memory stays bounded."""

from collections import defaultdict, namedtuple
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import joinedload

from webshop.catalogue import Catalogue
from webshop.catalogue.savings import Saving, plan_saving
from webshop.catalogue.scale import Scale
from webshop.models.database import db
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Participant, Trial
from webshop.models.records import (
    Answer,
    Choice,
    Event,
    FieldAnswer,
    FollowUp,
    Judgement,
    Mark,
    Report,
    Response,
)
from webshop.models.studies import Study, materials

BATCH = 500
Record = Any  # a row with its table's columns as attributes


@dataclass
class Case:
    """One trial, with all that belongs to it except the address."""

    trial: Trial
    last: Trial  # of its round; itself, unless the design is within subjects
    participant: Participant
    scale: Scale
    catalogue: Catalogue
    catalogue_id: int
    answers: list[Record]
    judgements: list[Record]
    marks: list[Record]
    events: list[Record]
    responses: dict[str, int]
    fields: dict[str, str]
    round_judgements: list[Record]
    round_marks: list[Record]
    round_events: list[Record]
    round_responses: dict[str, int]
    round_fields: dict[str, str]
    follow_up: Record | None
    follow_up_mail: Record | None
    reports: dict[str, str]
    barriers: dict[str, str]

    @cached_property
    def choices(self) -> list[Record]:
        return [row for row in self.marks if row.mark == Mark.CHOSEN]

    def said(self, *asked: str) -> list[Record]:
        return [row for row in self.judgements if row.asked in asked]

    def said_in_round(self, asked: str) -> list[Record]:
        return [row for row in self.round_judgements if row.asked == asked]

    def saving(self, measures: list[str]) -> Saving:
        return plan_saving([self.catalogue.by_id[m] for m in measures], self.trial.home)

    @cached_property
    def planned_saving(self) -> Saving:
        return self.saving([choice.measure_id for choice in self.choices])

    @cached_property
    def script_events(self) -> list[Record]:
        return [event for event in self.events if event.page]

    @property
    def followed_up(self) -> bool:
        return bool(self.follow_up and self.follow_up.answered_at)

    @cached_property
    def also_done(self) -> list[str]:
        return sorted(self.reports.keys() - self.plan)

    @cached_property
    def plan(self) -> list[str]:
        """Within subjects, from all of the round's shops."""
        return sorted({row.measure_id for row in self.round_marks if row.mark == Mark.CHOSEN})


def scale_versions(study: Study) -> list[int]:
    used = select(Trial.scale_id).join(Trial.participant).where(Participant.study_id == study.id)
    return sorted({study.scale_id, *db.session.scalars(used.distinct())})


def cases(study: Study) -> Iterator[Case]:
    after = 0
    in_study = Participant.study_id + 0 == study.id  # + 0: walk by the participant's id
    while ids := db.session.scalars(
        select(Participant.id)
        .where(in_study, Participant.id > after)
        .order_by(Participant.id)
        .limit(BATCH)
    ).all():
        yield from cases_of(ids)
        after = ids[-1]


@cache
def _record_type(*columns: str) -> Any:
    """Its attributes are several times as quick to read as those of SQLAlchemy's rows."""
    return namedtuple("Record", columns)


def cases_of(participants: Sequence[int]) -> Iterator[Case]:
    own = select(Trial).where(Trial.participant_id.in_(participants))
    # Joined, the study's whole design would be read again with every trial.
    own = own.options(joinedload(Trial.participant).selectinload(Participant.study))
    trials = db.session.scalars(own.order_by(Trial.participant_id, Trial.id)).all()
    ids = [trial.id for trial in trials]

    def by_trial(query: Select[Any], owner: Any) -> defaultdict[int, list[Record]]:
        grouped = defaultdict(list)
        found = db.session.connection().execute(query.where(owner.trial_id.in_(ids)))
        for row in map(_record_type(*found.keys())._make, found.all()):
            grouped[row.trial_id].append(row)
        return grouped

    answers = by_trial(select(Answer).order_by(Answer.position), Answer)
    judgements = by_trial(select(Judgement).order_by(Judgement.page, Judgement.position), Judgement)
    marks = by_trial(select(Choice).order_by(Choice.at, Choice.measure_id), Choice)
    events = by_trial(select(Event).order_by(Event.at, Event.page, Event.number), Event)
    responses = by_trial(select(Response), Response)
    fields = by_trial(select(FieldAnswer), FieldAnswer)
    follow_ups = by_trial(select(FollowUp), FollowUp)
    mails = by_trial(select(Mail).where(Mail.is_of(MailKind.FOLLOW_UP)), Mail)
    reports = by_trial(select(Report).add_columns(FollowUp.trial_id).join(FollowUp), FollowUp)
    for _, together in groupby(trials, lambda trial: (trial.participant_id, trial.round)):
        # Within subjects, a round has several trials, which share its follow-up.
        of_round = list(together)

        def shared(
            grouped: dict[int, list[Record]], of_round: list[Trial] = of_round
        ) -> list[Record]:
            return [row for trial in of_round for row in grouped[trial.id]]

        for trial in of_round:
            pinned = materials(trial.scale_id)
            yield Case(
                trial=trial,
                last=of_round[-1],
                participant=trial.participant,
                scale=pinned.scale,
                catalogue=pinned.catalogue,
                catalogue_id=pinned.catalogue_id,
                answers=answers[trial.id],
                judgements=judgements[trial.id],
                marks=marks[trial.id],
                events=events[trial.id],
                round_judgements=shared(judgements),
                round_marks=shared(marks),
                round_events=shared(events),
                responses={row.item: row.value for row in responses[trial.id]},
                round_responses={row.item: row.value for row in shared(responses)},
                fields={row.name: row.value for row in fields[trial.id]},
                round_fields={row.name: row.value for row in shared(fields)},
                follow_up=next(iter(shared(follow_ups)), None),
                follow_up_mail=next(iter(shared(mails)), None),
                reports={row.measure_id: row.status for row in shared(reports)},
                barriers={row.measure_id: row.barrier for row in shared(reports) if row.barrier},
            )
