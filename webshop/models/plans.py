"""Reading back what a household does, cannot do, and has chosen."""

from itertools import pairwise

from sqlalchemy import bindparam, func, select

from webshop.catalogue.applicability import ruled_out
from webshop.catalogue.measures import Measure
from webshop.catalogue.savings import Saving, plan_saving, saving_of
from webshop.models.database import db
from webshop.models.judgements import said_so_far
from webshop.models.participants import Trial
from webshop.models.records import Answer, Choice, Mark, Response
from webshop.recommenders.listing import Profile, Said

Answers = dict[str, bool | None]
Marks = dict[str, Mark]
# Built once, and run past the session, which would first look for objects to flush.
_ANSWERS = select(Answer.measure_id, Answer.answer).where(
    Answer.trial_id == bindparam("trial"), Answer.unsure.is_(False)
)
_MARKS = select(Choice.measure_id, Choice.mark).where(Choice.trial_id == bindparam("trial"))
_OWN = Trial.participant_id == bindparam("participant")
_ASKED_IN = select(func.max(Trial.id)).where(_OWN, Trial.answered_at.is_not(None))
_FIRST_RESPONSES = (
    select(Response.item, Response.value).join(Trial).where(_OWN, Trial.position == 1)
)


def answers(trial: Trial) -> Answers:
    """To the intake's questions; None where it does not apply. "Not sure" is no answer."""
    asked_in: int | None = trial.id
    if not trial.questions and trial.round * trial.position > 1:  # it asks none of its own
        asked_in = db.session.connection().scalar(_ASKED_IN, {"participant": trial.participant_id})
    return dict(db.session.connection().execute(_ANSWERS, {"trial": asked_in}).all())


def skipped_measures(trial: Trial, given: Answers | None = None) -> dict[str, bool]:
    """What the shop does not offer: True where it is done, False where it does not apply."""
    given = answers(trial) if given is None else given
    skipped = {measure: bool(answer) for measure, answer in given.items() if answer is not False}
    skipped |= dict.fromkeys([*trial.carried_out, *sorted(trial.done_too)], True)
    done = {measure for measure in skipped if skipped[measure]}
    impossible = ruled_out(
        trial.catalogue.measures, trial.home, done, given.keys() - skipped.keys()
    )
    return dict.fromkeys(impossible, False) | skipped


def current_profile(trial: Trial) -> Profile:
    return profile(trial, answers(trial), said_so_far(trial), _trait_responses(trial))


def _trait_responses(trial: Trial) -> dict[str, int]:
    if not trial.design.traits:
        return {}
    own = {"participant": trial.participant_id}
    return dict(db.session.connection().execute(_FIRST_RESPONSES, own).all())


def profile(
    trial: Trial,
    given: Answers,
    said: tuple[Said, ...] = (),
    responses: dict[str, int] | None = None,
) -> Profile:
    assert trial.ability is not None, "every design asks its questions before the shop"
    skipped, participant = skipped_measures(trial, given), trial.participant
    return Profile(
        trial.ability,
        frozenset(skipped),
        trial.home,
        not_done=frozenset(measure for measure, answer in given.items() if answer is False),
        done=frozenset(measure for measure, done in skipped.items() if done),
        said=said,
        traits={s.name: s.level(responses) or 0 for s in trial.design.traits} if responses else {},
        seed=(participant.study.seed, participant.number, trial.position),
    )


def unseen_measures(trial: Trial) -> set[str]:
    """What could be offered, and is not on its list yet."""
    return trial.catalogue.by_id.keys() - skipped_measures(trial).keys() - set(trial.order)


def marks(trial: Trial) -> Marks:
    rows = db.session.connection().execute(_MARKS, {"trial": trial.id})
    return {measure_id: Mark(mark) for measure_id, mark in rows}


def plan_marks(trial: Trial) -> Marks:
    """Within subjects, the plan has what was chosen in any of the shops."""
    if not trial.design.for_each_arm:
        return marks(trial)
    own = select(Choice.measure_id, Choice.mark).join(Trial).order_by(Trial.position)
    rows = db.session.execute(own.where(Trial.participant_id == trial.participant_id)).all()
    marked = {measure_id: Mark(mark) for measure_id, mark in rows}
    return marked | {measure_id: Mark.CHOSEN for measure_id, mark in rows if mark == Mark.CHOSEN}


def choices(trial: Trial) -> dict[str, Choice]:
    """The plan's rows, with their dates and ticks."""
    chosen = select(Choice).where(Choice.trial_id == trial.id, Choice.mark == Mark.CHOSEN)
    rows = db.session.scalars(chosen.execution_options(populate_existing=True))
    return {choice.measure_id: choice for choice in rows}


def chosen_measures(trial: Trial, marked: Marks) -> list[Measure]:
    """The largest saving first, so that a plan reads the same in every arm."""
    home = trial.home
    chosen = [m for m in trial.catalogue.measures if marked.get(m.id) == Mark.CHOSEN]
    return sorted(chosen, key=lambda measure: -saving_of(measure, home).money)


def on_offer(trial: Trial, given: Answers, marked: Marks) -> list[Measure]:
    """What is not skipped and has none of these marks, from where the list opens."""
    skipped, catalogue = skipped_measures(trial, given), trial.catalogue
    done = {measure.id for measure in done_measures(trial, skipped, marked)}
    gone = skipped.keys() | marked.keys() | ruled_out(catalogue.measures, trial.home, done)
    return [catalogue.by_id[m] for m in trial.order[trial.opens_at :] if m not in gone]


def done_measures(trial: Trial, skipped: dict[str, bool], marked: Marks) -> list[Measure]:
    return [
        measure
        for measure in trial.catalogue.measures
        if skipped.get(measure.id) or marked.get(measure.id) == Mark.ALREADY_DONE
    ]


def saved_so_far(trial: Trial) -> Saving:
    """What each earlier round carried out, for the home as it was then."""
    rounds = select(Trial).where(Trial.participant_id == trial.participant_id).order_by(Trial.round)
    total = Saving()
    for earlier, later in pairwise(db.session.scalars(rounds)):
        new = [m for m in earlier.catalogue.measures if m.id in later.carried_out]
        new = [measure for measure in new if measure.id not in earlier.carried_out]
        total = total.plus(plan_saving(new, earlier.home))
    return total
