"""One simulated household's way through the real journey, on a clock of its own."""

from datetime import datetime, timedelta

from sqlalchemy import update

from webshop.designs.questionnaires import Questionnaire
from webshop.designs.schema import AboutHome, Information, Questions, Shop
from webshop.journey.answer import answer_one, answer_questions
from webshop.journey.choose import save_form
from webshop.journey.contact import Contact
from webshop.journey.describe_home import describe_home
from webshop.journey.enrol import enrol
from webshop.journey.entry import Entry
from webshop.journey.events import ScriptEvent
from webshop.journey.follow_up import Account, answer_follow_up
from webshop.journey.questionnaire import answer_questionnaire
from webshop.journey.steps import read_information
from webshop.journey.trials import trial_of, trials_of_round
from webshop.models.database import db, now, simulated_time, transaction
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Trial
from webshop.models.plans import chosen_measures, marks, skipped_measures
from webshop.models.records import Barrier, Mark, Status
from webshop.models.studies import Study
from webshop.simulation.respondent import Respondent

NOT_DONE = [Status.INTEND, Status.INTEND, Status.DROPPED, Status.PARTLY]


def walk(
    study: Study, person: Respondent, number: int, start: datetime, *, follow_up: bool
) -> Trial:
    before = simulated_time.set(start)
    try:
        first = trial = _enrol(study, person, number)
        while trial.current_step and not person.happens(person.assumptions.drop_out):
            _take_step(trial, person)
            if trial.closed:
                trial = trial_of(trial.participant_id) or trial
        if follow_up and study.design.arms:
            _follow_up(first, person)
        return trial
    finally:
        simulated_time.reset(before)


def _enrol(study: Study, person: Respondent, number: int) -> Trial:
    design, contact = study.design, None
    if design.asks_address and person.happens(person.assumptions.gives_address):
        contact = Contact(f"household{number}@simulated.invalid", design.follow_up.by_mail)
    preset = design.assignment.method in ("link", "list")
    arm = person.pick([each.name for each in design.arms]) if preset else None
    entry = Entry(f"SIMULATED{number}" if design.has_ids else None, arm)
    device = person.pick(["phone", "phone", "desktop"])
    return enrol(study, f"simulated {study.id} {number}", device, contact, entry, simulated=True)


def _wait(seconds: float) -> None:
    simulated_time.set(now() + timedelta(seconds=seconds))


def _take_step(trial: Trial, person: Respondent) -> None:
    arm = trial.design.arm(trial.arm) if trial.arm else None
    match step := trial.current_step:
        case AboutHome():
            _wait(person.seconds(40))
            describe_home(trial, step, person.home(trial.catalogue.homes))
        case Questions(adaptive=True):
            while trial.current_step == step:
                _wait(person.seconds(4))
                answer_one(trial, trial.questions[-1], person.answer(trial.questions[-1]))
        case Questions():
            _wait(person.seconds(4 * len(trial.questions)))
            answer_questions(trial, step, {m: person.answer(m) for m in trial.questions})
        case Shop():
            _shop(trial, person)
        case Questionnaire():
            _wait(person.seconds(4 * (len(step.items) + len(step.fields))))
            ratings = {k: v for scale in step.scales for k, v in person.rate(scale, arm).items()}
            fields = {
                field.name: person.fill_in(field, step.check_scale.points) for field in step.fields
            }
            answer_questionnaire(trial, step, ratings, fields)
        case Information():
            _wait(person.seconds(15))
            read_information(trial, step)


def _shop(trial: Trial, person: Respondent) -> None:
    skipped, opens_at = skipped_measures(trial), trial.opens_at or 0
    places = {measure: n for n, measure in enumerate(trial.order) if measure not in skipped}
    # Scrolling back up is rarer than going on down.
    nearest = sorted(places, key=lambda m: max(places[m] - opens_at, 2 * (opens_at - places[m])))
    chosen = person.choose(nearest, trial.design.arm(trial.arm))
    seen = list(dict.fromkeys(nearest[:3] + chosen))
    acts = [("enter", None)]
    for measure in seen:
        kinds = ["view", *["open"] * person.happens(0.3), *["add"] * (measure in chosen)]
        acts += [(kind, measure) for kind in kinds]  # type: ignore[misc]
    acts.append(("leave", None))
    pause = person.seconds(4)
    _wait(pause * len(acts))
    batch = [
        ScriptEvent("simulated", n, round(1000 * pause * (len(acts) - n)), kind, measure)  # type: ignore[arg-type]
        for n, (kind, measure) in enumerate(acts, 1)
    ]
    save_form(trial, dict.fromkeys(chosen, Mark.CHOSEN), set(), batch)


def _follow_up(first: Trial, person: Respondent) -> None:
    design = first.design
    _wait(timedelta(design.follow_up.days).total_seconds())
    if first.participant.follow_up_consented_at:
        with transaction():
            mail = update(Mail).where(Mail.trial_id == first.id, Mail.kind == MailKind.FOLLOW_UP)
            db.session.execute(mail.values(sent_at=now()))
    elif not design.has_ids:
        return
    if not person.happens(person.assumptions.responds):
        return
    _wait(person.seconds(40_000))
    statuses, barriers = {}, {}
    for trial in trials_of_round(first):
        for measure in chosen_measures(trial, marks(trial)):
            done = person.carries_out(measure, design.arm(trial.arm))
            statuses[measure.id] = Status.DONE if done else Status(person.pick(list(NOT_DONE)))
            if design.follow_up.ask_barriers and not done:
                barriers[measure.id] = Barrier(person.pick(list(Barrier)))
    answer_follow_up(first, Account(statuses, barriers))
