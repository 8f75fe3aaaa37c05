"""A simulated visit that touches no database, and ends as the cases that an export reads.

It borrows the journey's rules and keeps only the records itself. A test holds it to the stored
visit, cell for cell.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from typing import Any, NamedTuple, cast

import msgspec

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home, HomeAnswers, own_home
from webshop.catalogue.scale import Scale
from webshop.designs.procedure import FLAGS
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.schema import Design
from webshop.designs.steps import AboutHome, ComeBack, Information, Judging, Questions, Together
from webshop.exports.cases import Case
from webshop.journey.answer import place_on_scale
from webshop.journey.assign import give_arm
from webshop.journey.browse import sort_event
from webshop.journey.entry import MOST_MEMBERS
from webshop.journey.events import Batch
from webshop.journey.follow_up import Reported
from webshop.journey.lists import add_batch, sort_list
from webshop.journey.pages import open_page
from webshop.journey.questionnaire import raise_flags
from webshop.journey.questions import next_question
from webshop.journey.steps import Keeper, enter_step, move_on
from webshop.journey.together import share_list
from webshop.models.judgements import Reply, asked_once
from webshop.models.participants import Participant, Trial
from webshop.models.plans import Answers, profile
from webshop.models.records import Mark
from webshop.models.studies import Study
from webshop.recommenders.intakes import done_by_now
from webshop.recommenders.listing import Profile, Said, Stock
from webshop.simulation.respondent import Population, Respondent
from webshop.simulation.walk import arrival, finish, walk

START = datetime(2000, 1, 1, tzinfo=UTC)


class _Event(NamedTuple):
    at: datetime
    step: str
    kind: str
    page: str = ""
    measure_id: str | None = None
    position: int | None = None


class _Choice(NamedTuple):
    measure_id: str
    at: datetime
    mark: Mark = Mark.CHOSEN
    planned_for: None = None
    ticked_off_at: None = None


@dataclass
class _Trial:
    """Stands in for a Trial, which would look its scale up in the database, and has its records."""

    participant: Participant
    design: Design
    stock: Stock
    home: Home
    position: int = 1
    steps_done: int = 0
    ability: float | None = None
    ability_se: float | None = None
    also_done: str | None = None
    questions: list[str] = field(default_factory=list)
    order: list[str] = field(default_factory=list)
    highlighted: list[str] = field(default_factory=list)
    lists: dict[str, list[str]] = field(default_factory=dict)
    judgements: list[SimpleNamespace] = field(default_factory=list)
    marks: list[_Choice] = field(default_factory=list)
    events: list[_Event] = field(default_factory=list)
    responses: dict[str, int] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)

    round, closed, carried_out = 1, False, ()
    arm = opens_at = assigned_at = finished_at = scale_id = space_id = people_id = list_json = None
    current_step, has_list, list_facts = Trial.current_step, Trial.has_list, Trial.list_facts
    done_too, has_yet_to_come_back = Trial.done_too, Trial.has_yet_to_come_back

    @property
    def scale(self) -> Scale:
        return self.stock.scale

    @property
    def catalogue(self) -> Catalogue:
        return self.stock.catalogue


class UnstoredStudy:
    """Its Study and Participants are never added to a session."""

    def __init__(self, population: Population) -> None:
        self.population = population
        design, seed = msgspec.json.encode(population.design).decode(), population.assumptions.seed
        self.study = Study(design_json=design, seed=seed, enrolled=0, assigned=0, turns={})

    def household(self, number: int, arms: list[str] | None = None) -> list[Case]:
        """A case for each trial of each member's first round.

        `arms` overrules the design's assignment, and gives the same luck whoever came before.
        """
        if "together" not in self.population.design.kinds:
            self.study.enrolled = number - 1
        elif arms:
            self.study.enrolled = (number - 1) * MOST_MEMBERS
        person, members = Respondent(self.population, number), list[_UnstoredVisit]()
        finish(walk(_UnstoredVisit(self, person, arms, members), person))
        return [case for member in members for case in member.cases()]


class _UnstoredVisit:
    def __init__(
        self,
        site: UnstoredStudy,
        person: Respondent,
        arms: list[str] | None,
        members: list["_UnstoredVisit"],
    ) -> None:
        start: datetime = members[0]._now if members else START
        members.append(self)
        site.study.enrolled += 1
        self._site, self._members = site, members
        design, stock = site.population.design, site.population.stock
        came = arrival(design, person)
        self._participant = Participant(
            study=site.study,
            id=site.study.enrolled,
            number=site.study.enrolled,
            household_id=person.number,
            simulated=True,
            device=came.device,
            external_id=came.entry.external_id,
            arms=arms or ([came.entry.arm] if came.entry.arm else []),
            consented_at=start,
            **dict.fromkeys(FLAGS, False),
            address_given_at=start if came.contact else None,
            follow_up_consented_at=start if came.contact and came.contact.follow_up else None,
        )
        self._now: datetime = start
        self._given, self._account = Answers(), Reported({})
        self._mail: SimpleNamespace | None = None
        self._follow_up: SimpleNamespace | None = None
        self._trials = [_Trial(self._participant, design, stock, stock.catalogue.reference_home)]
        self.trial = cast(Trial, self._trials[0])
        self._keeper = Keeper(
            now=lambda: self._now,
            profile=lambda _trial: self.profile(),
            add_trial=self._add_trial,
            assign=self._assign,
            invite_back=lambda _trial, _step: None,  # no table of the report holds that mail
            finish=self._finish,
        )
        enter_step(self.trial, self._keeper)

    def wait(self, seconds: float) -> None:
        self._now += timedelta(seconds=seconds)

    def describe_home(self, step: AboutHome, home: HomeAnswers) -> None:
        self._trials[-1].home = own_home(self.trial.catalogue.homes, home)
        self._complete(step.name)

    def answer_one(self, measure: str, answer: bool | None) -> None:
        self._given[measure] = answer
        if following := next_question(self.trial, self.trial.questions, self._given):
            self.trial.questions += following
        else:
            self.answer_questions(self.trial.design.questions, self._given)

    def answer_questions(self, step: Questions, given: Answers) -> None:
        self._given = given
        place_on_scale(self.trial, given)
        self._complete(step.name)

    def profile(self) -> Profile:
        first, own = self._trials[0], self._trials[-1]
        shared = asked_once(own.design) if own is not first else ()
        rows = [j for j in first.judgements if j.asked in shared] + own.judgements
        said = tuple(Said(j.asked, j.page, j.subject, j.value) for j in rows)
        return profile(self.trial, self._given, said, first.responses)

    def judge(self, step: Judging, reply: Reply) -> None:
        self._trials[-1].judgements += [SimpleNamespace(**row) for row in reply.rows(self._now)]
        self.trial.done_too |= done_by_now(reply.said, self.trial.stock)
        if not open_page(self.trial, step, self.profile()):
            self._complete(step.name)

    def turns(self) -> list[Trial]:
        return cast(list[Trial], self._trials)

    def come_back(self, step: ComeBack) -> None:
        self._complete(step.name)

    def invite(self, person: Respondent) -> "_UnstoredVisit":
        return _UnstoredVisit(self._site, person, self._participant.arms, self._members)

    def go_on_together(self, step: Together) -> None:
        profiles = {id(each.trial): each.profile for each in self._members}
        trials = [each.trial for each in self._members]
        share_list(self.trial, step, trials, lambda trial: profiles[id(trial)]())
        self._complete(step.name)

    def show_more(self) -> None:
        own, before = self._trials[-1], len(self.trial.order)
        opened = frozenset(e.measure_id for e in own.events if e.measure_id and e.kind == "open")
        chosen = frozenset(choice.measure_id for choice in own.marks)
        add_batch(self.trial, replace(self.profile(), opened=opened, chosen=chosen))
        own.events += [_Event(self._now, own.design.shop.name, "more")] * (
            len(self.trial.order) > before
        )

    def sort_table(self, column: str) -> None:
        sort_list(self.trial, column)
        shop = self.trial.design.shop.name
        self._trials[-1].events.append(_Event(self._now, shop, sort_event(column)))

    def shop(self, chosen: list[str], batch: Batch, *, leaving: bool) -> None:
        own, step, now = self._trials[-1], self.trial.design.shop.name, self._now
        own.marks += [_Choice(m, now) for m in sorted(chosen)]
        own.events += [
            _Event(now - timedelta(milliseconds=e.age_ms), step, e.kind, e.page, e.measure)
            for e in batch
        ]
        if leaving:
            self._complete(step)

    def answer_questionnaire(
        self, step: Questionnaire, ratings: dict[str, int], fields: dict[str, str]
    ) -> None:
        self._trials[-1].responses |= ratings
        self._trials[-1].fields |= fields
        raise_flags(self._participant, step, ratings, fields)
        self._complete(step.name)

    def read(self, step: Information) -> None:
        self._complete(step.name)

    def mail_follow_up(self) -> None:
        self._mail = SimpleNamespace(sent_at=self._now)

    def answer_follow_up(self, account: Reported) -> None:
        self._account = account
        self._follow_up = SimpleNamespace(answered_at=self._now, blind=False, other_text="")

    def _complete(self, step: str) -> None:
        self._trials[-1].events.append(_Event(self._now, step, "complete"))
        move_on(self.trial, self._keeper)

    def _add_trial(self, last: Trial, **columns: Any) -> Trial:
        self._trials.append(_Trial(last.participant, last.design, last.stock, last.home, **columns))
        self.trial = cast(Trial, self._trials[-1])
        return self.trial

    def _assign(self, trial: Trial) -> None:
        give_arm(trial)
        trial.assigned_at = self._now

    def _finish(self, _last: Trial) -> None:
        for each in self.turns():
            each.finished_at = self._now

    def cases(self) -> list[Case]:
        trials = self._trials
        answers = [
            SimpleNamespace(measure_id=measure, answer=answer, position=n, unsure=False)
            for n, (measure, answer) in enumerate(self._given.items(), 1)
        ]
        return [
            Case(
                trial=cast(Trial, trial),
                last=self.trial,
                participant=self._participant,
                scale=trial.scale,
                catalogue=trial.catalogue,
                catalogue_id=0,
                answers=answers if trial.position == 1 else [],
                judgements=trial.judgements,
                marks=trial.marks,
                events=trial.events,
                responses=trial.responses,
                fields=trial.fields,
                round_judgements=[row for each in trials for row in each.judgements],
                round_marks=[mark for each in trials for mark in each.marks],
                round_events=[event for each in trials for event in each.events],
                round_responses={k: v for each in trials for k, v in each.responses.items()},
                round_fields={k: v for each in trials for k, v in each.fields.items()},
                follow_up=self._follow_up,
                follow_up_mail=self._mail,
                reports=dict(self._account.statuses),
                barriers=dict(self._account.barriers),
            )
            for trial in trials
        ]
