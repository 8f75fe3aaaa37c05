"""One simulated household's way through a design, in the database or in memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Protocol

from webshop.catalogue.home import HomeAnswers
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.schema import Design
from webshop.designs.steps import (
    AboutHome,
    ComeBack,
    Information,
    Judging,
    Questions,
    Shop,
    Together,
)
from webshop.journey.contact import Contact
from webshop.journey.entry import Entry
from webshop.journey.events import Batch, ScriptEvent
from webshop.journey.follow_up import Reported
from webshop.journey.pages import open_page
from webshop.models.judgements import Reply
from webshop.models.participants import Trial
from webshop.models.plans import Answers
from webshop.models.records import Barrier, Status
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Profile
from webshop.simulation.respondent import OPENS_DETAILS, Respondent

NOT_DONE = [Status.INTEND, Status.INTEND, Status.DROPPED, Status.PARTLY]
WANTS_MORE, SORTS = 0.5, 0.7
WAITING_SECONDS = 600  # for the other members
Walk = Iterator[None]
Plans = dict[str | None, list[str]]  # what was chosen in each arm


@dataclass(frozen=True)
class Arrival:
    device: str
    contact: Contact | None
    entry: Entry


class Visit(Protocol):
    """What the site does with a household's actions."""

    trial: Trial  # the one in hand

    def wait(self, seconds: float) -> None: ...
    def describe_home(self, step: AboutHome, home: HomeAnswers) -> None: ...
    def answer_one(self, measure: str, answer: bool | None) -> None: ...
    def answer_questions(self, step: Questions, given: Answers) -> None: ...
    def profile(self) -> Profile: ...
    def judge(self, step: Judging, reply: Reply) -> None: ...
    def turns(self) -> list[Trial]: ...
    def come_back(self, step: ComeBack) -> None: ...
    def invite(self, person: Respondent) -> "Visit": ...
    def go_on_together(self, step: Together) -> None: ...
    def shop(self, chosen: list[str], batch: Batch, *, leaving: bool) -> None: ...
    def show_more(self) -> None: ...
    def sort_table(self, column: str) -> None: ...
    def answer_questionnaire(
        self, step: Questionnaire, ratings: dict[str, int], fields: dict[str, str]
    ) -> None: ...
    def read(self, step: Information) -> None: ...
    def mail_follow_up(self) -> None: ...
    def answer_follow_up(self, account: Reported) -> None: ...


def arrival(design: Design, person: Respondent) -> Arrival:
    contact = None
    if design.asks_address and person.happens(person.assumptions.gives_address):
        name = f"household{person.number}" + f"-{person.member}" * bool(person.member)
        contact = Contact(f"{name}@simulated.invalid", design.follow_up.by_mail)
    preset = design.assignment.method in ("link", "list")
    arm = person.pick([each.name for each in design.arms]) if preset else None
    entry = Entry(f"SIMULATED{person.number}" if design.has_ids else None, arm)
    return Arrival(person.pick(["phone", "phone", "desktop"]), contact, entry)


def walk(visit: Visit, person: Respondent, *, follow_up: bool = True) -> Walk:
    """It pauses before a second visit, and where it waits for whoever invited it."""
    plans: Plans = {}
    others: list[Walk] = []
    while (step := visit.trial.current_step) and not person.happens(person.assumptions.drop_out):
        if isinstance(step, Together) and not person.member:
            others = [walk(visit.invite(p), p, follow_up=follow_up) for p in person.housemates()]
            for other in others:
                next(other, None)
        elif isinstance(step, ComeBack | Together):
            yield
        _take_step(visit, person, plans)
    for other in others:
        finish(other)
    if follow_up and visit.trial.design.arms and not visit.trial.has_yet_to_come_back:
        _follow_up(visit, person, plans)


def finish(paused: Walk) -> None:
    for _ in paused:
        pass


def _take_step(visit: Visit, person: Respondent, plans: Plans) -> None:
    trial = visit.trial
    arm = trial.design.arm(trial.arm) if trial.arm else None
    match step := trial.current_step:
        case AboutHome():
            visit.wait(person.seconds(40))
            visit.describe_home(step, person.home(trial.catalogue.homes))
        case Questions(adaptive=True):
            while trial.current_step == step:
                visit.wait(person.seconds(4))
                visit.answer_one(trial.questions[-1], person.answer(trial.questions[-1]))
        case Questions():
            visit.wait(person.seconds(4 * len(trial.questions)))
            visit.answer_questions(step, {m: person.answer(m) for m in trial.questions})
        case ComeBack():
            visit.wait(timedelta(step.days).total_seconds() + person.seconds(40_000))
            visit.come_back(step)
        case Together():
            visit.wait(WAITING_SECONDS)
            visit.go_on_together(step)
        case Shop():
            plans[trial.arm] = _shop(visit, person)
            person.start_afresh()
        case Questionnaire():
            visit.wait(person.seconds(4 * (len(step.items) + len(step.fields))))
            ratings = {k: v for scale in step.scales for k, v in person.rate(scale, arm).items()}
            fields = {
                field.name: person.fill_in(field, step.check_scale.points) for field in step.fields
            }
            visit.answer_questionnaire(step, ratings, fields)
        case Information():
            visit.wait(person.seconds(15))
            visit.read(step)
        case _:
            while step and visit.trial is trial and trial.current_step == step:
                household = visit.profile()
                page = open_page(trial, step, household)
                assert page
                visit.wait(person.seconds(3 * len(page.asks) + 1.5 * len(page.subjects)))
                visit.judge(step, person.reply(page, arm, _facts(visit, person, page, household)))


def _facts(visit: Visit, person: Respondent, page: Page, household: Profile) -> list[float]:
    """What a reply to that page needs besides taste."""
    if Asked.VARIED in page.asks:
        varied = {str(each.position): each.list_facts.diversity for each in visit.turns()}
        return [varied[turn] or 0 for turn in page.subjects]
    measure = page.subjects[0]
    return [person.may_know(measure) if Asked.KNEW in page.asks else measure in household.done]


def _shop(visit: Visit, person: Respondent) -> list[str]:
    trial, skipped = visit.trial, visit.profile().skipped
    layout, batches = trial.design.arm(trial.arm).layout, 1
    if layout == "table" and person.tastes and person.happens(SORTS):
        visit.sort_table(person.tastes.matters_most)
    while layout == "batches" and person.happens(WANTS_MORE):
        batches += 1
    chosen: list[str] = []
    for left in reversed(range(batches)):
        chosen += _browse(visit, person, skipped, 1 / batches, left)
        if left:
            skipped = skipped.union(trial.order)
            visit.show_more()
    return chosen


def _browse(
    visit: Visit, person: Respondent, skipped: frozenset[str], share: float, batches_left: int
) -> list[str]:
    trial, pause = visit.trial, person.seconds(4)
    opens_at = trial.opens_at or 0
    # Scrolling back up is rarer than going on down.
    distance = {
        measure: n - opens_at if n >= opens_at else 2 * (opens_at - n)
        for n, measure in enumerate(trial.order)
        if measure not in skipped
    }
    nearest = sorted(distance, key=distance.__getitem__)
    chosen = person.choose(nearest, trial.design.arm(trial.arm), share)
    acts = [("enter", None)]
    for measure in dict.fromkeys(nearest[:3] + chosen):
        kinds = ["view", *["open"] * person.happens(OPENS_DETAILS), *["add"] * (measure in chosen)]
        acts += [(kind, measure) for kind in kinds]  # type: ignore[misc]
    acts.append(("leave", None))
    visit.wait(pause * len(acts))
    page = f"simulated{batches_left or ''}"
    batch = [
        ScriptEvent(page, n, round(1000 * pause * (len(acts) - n)), kind, measure)  # type: ignore[arg-type]
        for n, (kind, measure) in enumerate(acts, 1)
    ]
    visit.shop(chosen, batch, leaving=not batches_left)
    return chosen


def _follow_up(visit: Visit, person: Respondent, plans: Plans) -> None:
    design, by_id = visit.trial.design, visit.trial.catalogue.by_id
    visit.wait(timedelta(design.follow_up.days).total_seconds())
    if visit.trial.participant.follow_up_consented_at:
        visit.mail_follow_up()
    elif not design.has_ids:
        return
    if not person.happens(person.assumptions.responds):
        return
    visit.wait(person.seconds(40_000))
    done = {
        measure: person.carries_out(by_id[measure], design.arm(arm))
        for arm, chosen in plans.items()
        for measure in chosen
    }
    statuses = {m: Status.DONE if done[m] else Status(person.pick(list(NOT_DONE))) for m in done}
    asked = [measure for measure in done if design.follow_up.ask_barriers and not done[measure]]
    barriers = {measure: Barrier(person.pick(list(Barrier))) for measure in asked}
    visit.answer_follow_up(Reported(statuses, barriers))
