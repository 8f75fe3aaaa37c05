"""Choosing in the shop: by the script's batches, and by the form, which has the last word."""

from sqlalchemy import delete

from webshop.errors import UserError
from webshop.journey.events import MAX_EVENTS_A_TRIAL, Batch, log_form_events, log_script_events
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.language import _
from webshop.mail import outbox
from webshop.models.database import db, insert_rows, now
from webshop.models.participants import Trial
from webshop.models.plans import Marks, marks, skipped_measures
from webshop.models.records import Choice, Mark

SETS = {"add": Mark.CHOSEN, "already": Mark.ALREADY_DONE, "not_for_me": Mark.NOT_FOR_ME}
CLEARS = {"remove": Mark.CHOSEN, "not_already": Mark.ALREADY_DONE, "for_me": Mark.NOT_FOR_ME}


def save_activity(trial: Trial, batch: Batch) -> Marks:
    """Log a batch, keep the picks in it, and return the marks as they now stand."""
    with changing(trial):
        before = marks(trial)
        if not trial.can_shop:
            return before
        if trial.events_logged >= MAX_EVENTS_A_TRIAL:
            raise UserError(f"A visit can log at most {MAX_EVENTS_A_TRIAL:,} events.")
        after = _replay(trial, batch, before, _offered(trial))
        if _store(trial, before, after):
            outbox.count_follow_up_from_now(trial)
        return after


def save_form(
    trial: Trial,
    ticked: Marks,
    unticked: set[str],
    batch: Batch,
    *,
    leaving: bool = True,
    place: str | None = None,
) -> None:
    """`batch` is what the script had not sent yet.

    Marks that the form does not mention stay: they were made in another tab, or were saved
    after this page was drawn.
    """
    with changing(trial):
        if not trial.can_shop:
            return
        shop, offered, before = trial.design.shop, _offered(trial), marks(trial)
        if not ticked.keys() <= offered:
            raise UserError(_("That form names a measure that is not on offer."))
        has_room = trial.events_logged < MAX_EVENTS_A_TRIAL
        logged = _replay(trial, batch if has_room else [], before, offered)
        wanted = {m: mark for m, mark in logged.items() if m not in unticked} | ticked
        if has_room:
            _log_differences(trial, logged, wanted)
        marked = _store(trial, before, wanted)
        if place in offered:
            trial.place = place
        if leaving and trial.current_step == shop:
            complete_step(trial, shop)
        elif marked:
            outbox.count_follow_up_from_now(trial)


def _offered(trial: Trial) -> set[str]:
    return set(trial.order) - skipped_measures(trial).keys()


def _replay(trial: Trial, batch: Batch, before: Marks, offered: set[str]) -> Marks:
    if trial.home_json:  # another tab may have changed the home since
        withdrawn = set(trial.order) - offered
        batch = [event for event in batch if event.measure not in withdrawn]
    for event in batch:
        if event.measure not in ({None} if event.kind in ("enter", "leave") else offered):
            raise UserError("An event names a measure that is not on offer.")
    after = dict(before)
    for event in log_script_events(trial, batch):
        if not event.measure:
            continue
        trial.place = event.measure
        if event.kind in SETS:
            after[event.measure] = SETS[event.kind]
        elif event.kind in CLEARS and after.get(event.measure) == CLEARS[event.kind]:
            del after[event.measure]
    return after


def _log_differences(trial: Trial, logged: Marks, wanted: Marks) -> None:
    """Without script, the form is the first that we hear of a pick."""
    changes: list[tuple[str, str | None]] = []
    for measure in trial.order:
        old, new = logged.get(measure), wanted.get(measure)
        if old != new:
            trial.place = measure
            kinds = [kind for kind, mark in CLEARS.items() if mark == old]
            kinds += [kind for kind, mark in SETS.items() if mark == new]
            changes += [(kind, measure) for kind in kinds]
    log_form_events(trial, trial.design.shop, changes)


def _store(trial: Trial, before: Marks, after: Marks) -> bool:
    """Returns whether anything was marked, which counts as a visit."""
    if stale := [measure for measure, _ in before.items() - after.items()]:
        db.session.execute(
            delete(Choice).where(Choice.trial_id == trial.id, Choice.measure_id.in_(stale))
        )
    if fresh := after.items() - before.items():
        rows = ({"trial_id": trial.id, "measure_id": m, "mark": k, "at": now()} for m, k in fresh)
        insert_rows(Choice, *rows)
    return bool(fresh)
