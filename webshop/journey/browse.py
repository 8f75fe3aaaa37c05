"""Asking the shop for more measures, or for another order. Save the form's ticks first."""

from dataclasses import replace

from sqlalchemy import select

from webshop.journey.events import MAX_EVENTS_A_TRIAL, log_form_event
from webshop.journey.lists import add_batch, sort_list
from webshop.journey.trials import changing
from webshop.models.database import db
from webshop.models.judgements import Reply, store_reply
from webshop.models.participants import Trial
from webshop.models.plans import current_profile, marks, unseen_measures
from webshop.models.records import Event, Mark
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Profile


def show_more(trial: Trial, after: int, weights: dict[str, int] | None = None) -> None:
    """`after` is how many the page had, so that a second click adds nothing."""
    with changing(trial):
        if not trial.can_shop or len(trial.order) != after or not unseen_measures(trial):
            return
        household = current_profile(trial)
        if weights and weights != household.weights:
            household = household.having_said(store_reply(trial, _as_reply(weights, household)))
        opened = select(Event.measure_id).filter_by(trial_id=trial.id, kind="open")
        chosen = (measure for measure, mark in marks(trial).items() if mark == Mark.CHOSEN)
        add_batch(
            trial,
            replace(
                household,
                opened=frozenset(filter(None, db.session.scalars(opened))),
                chosen=frozenset(chosen),
            ),
        )
        log_form_event(trial, trial.design.shop, "more")


def sort_table(trial: Trial, column: str) -> None:
    with changing(trial):
        if trial.can_shop and trial.list_facts.sorted_by != column:
            sort_list(trial, column)
            trial.place = None
            if trial.events_logged < MAX_EVENTS_A_TRIAL:
                log_form_event(trial, trial.design.shop, sort_event(column))


def sort_event(column: str) -> str:
    return f"sort_{column[1:]}_reversed" if column[0] == "-" else f"sort_{column}"


def _as_reply(weights: dict[str, int], household: Profile) -> Reply:
    page = Page((Asked.WEIGHT,), list(weights), len(household.pages(Asked.WEIGHT)) + 1)
    return Reply(page, {(Asked.WEIGHT, name): weights[name] for name in weights})
