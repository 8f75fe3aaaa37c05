"""The shop laid out as three lists, which follow what the household sets aside and searches for."""

from dataclasses import dataclass

from flask import abort, redirect, request
from flask.typing import ResponseReturnValue

from webshop import labels, wording
from webshop.catalogue.applicability import ruled_out
from webshop.catalogue.home import Home
from webshop.catalogue.measures import Measure
from webshop.designs.steps import Shop
from webshop.journey.choose import SETS, save_form
from webshop.language import _
from webshop.models.participants import Trial
from webshop.models.plans import (
    Marks,
    answers,
    done_measures,
    on_offer,
    profile,
    skipped_measures,
)
from webshop.models.records import Mark
from webshop.recommenders.prospects import prospects
from webshop.recommenders.reasons import match_scores, reasons
from webshop.recommenders.search import Search
from webshop.views.forms import Form
from webshop.views.visit.cards import cards
from webshop.views.visit.shelf import basket, once_ticked, sent_batch, shown_marks
from webshop.views.whereabouts import onward, visit_url

IN_VIEW = 3  # of each list; the rest is one tap away
BUDGETS = (0, 50, 500, 5000)  # in the catalogue's euros
FILTERS = ("q", "room", "budget", "effort")
MAX_WORDS_LENGTH = 100
SETS_ASIDE = {action: mark for action, mark in SETS.items() if mark != Mark.CHOSEN}


@dataclass(frozen=True)
class Shelf:
    name: str
    first: list[Measure]
    more: list[Measure]
    count: int


def three_lists_page(trial: Trial, step: Shop) -> ResponseReturnValue:
    form = Form()
    if form.posted:
        return _save(trial, step)
    catalogue, home, given, marked = trial.catalogue, trial.home, answers(trial), shown_marks(trial)
    household = profile(trial, given)
    done = done_measures(trial, skipped_measures(trial, given), marked)
    chosen = {measure for measure, mark in marked.items() if mark == Mark.CHOSEN}
    aside: Marks = {measure: mark for measure, mark in marked.items() if mark != Mark.CHOSEN}
    pointless = ruled_out(catalogue.measures, home, {measure.id for measure in done}) - chosen
    # The one just set aside keeps its place for a moment, as a line with Undo.
    gone = (pointless | aside.keys()) - (aside.keys() & {trial.place})
    budgets = [float(f"{each * catalogue.homes.cost_factor:.1g}") for each in BUDGETS]
    search = _search(budgets)
    # In a later round, what is in the plan is under way and needs no recommending.
    best = on_offer(trial, given, aside if trial.round == 1 else marked)
    highlighted = [measure.id for measure in best[: step.highlight]]
    shelves = []
    for name, ids in trial.lists.items():
        kept = [catalogue.by_id[measure] for measure in ids if measure not in gone]
        found = [measure for measure in kept if search.finds(measure, home)]
        in_view = {*ids} if search else {*chosen, *highlighted}
        shelves.append(_shelf(name, found, in_view, aside))
    likely = prospects(household, catalogue, trial.scale)
    offered = [likely[m] for ids in trial.lists.values() for m in ids]
    shown = {measure.id for shelf in shelves for measure in shelf.first + shelf.more}
    return form.page(
        "household/three_lists.html",
        trial=trial,
        step=step,
        home=home,
        shelves=shelves,
        measures=catalogue.by_id,
        highlighted=highlighted,
        cards=cards(trial, "h3"),
        reasons=reasons(offered, household),
        match=match_scores(offered) if trial.design.arm(trial.arm).match_score else {},
        chosen=chosen,
        aside=aside,
        can_undo=[catalogue.by_id[m] for m in aside if m not in household.skipped],
        ever_ticked=sorted(chosen & shown),
        done=done,
        search=search,
        budgets=[(round(each), _budget(each, home)) for each in budgets],
        basket=basket(trial, marked),
    )


def _shelf(name: str, measures: list[Measure], in_view: set[str], aside: Marks) -> Shelf:
    first: list[Measure] = []
    more: list[Measure] = []
    count = 0
    for measure in measures:
        (first if count < IN_VIEW or measure.id in in_view else more).append(measure)
        count += measure.id not in aside
    return Shelf(name, first, more, count)


def _save(trial: Trial, step: Shop) -> ResponseReturnValue:
    """Without script, every button sends the whole form, so that no tick is lost."""
    sent = request.form
    action, measure = sent.get("press", "").partition(":")[::2]
    on_card = action in ("undo", *SETS_ASIDE) and measure in trial.catalogue.by_id
    if not (on_card or sent.get("press", "") in ("", "search", "clear")):
        abort(400)
    filters = {name: sent[name][:MAX_WORDS_LENGTH] for name in FILTERS if sent.get(name)}
    ticked: Marks = dict.fromkeys(sent.getlist("add"), Mark.CHOSEN)
    if action in SETS_ASIDE:
        ticked[measure] = SETS_ASIDE[action]
    unticked = once_ticked(trial) | ({measure} if action == "undo" else set())
    save_form(
        trial, ticked, unticked - ticked.keys(), sent_batch(), leaving=not action, place=measure
    )
    if not action:
        return onward(trial)
    query = {} if action == "clear" else filters
    anchor = f"m-{measure}" if measure in trial.catalogue.by_id else "search"
    return redirect(visit_url(trial, "step", step_name=step.name, _anchor=anchor, **query), 303)


def _budget(amount: float, home: Home) -> str:
    high = wording.in_currency(wording.number(amount), home.homes)
    return wording.sentence(_("up to %(high)s", high=high) if amount else _("free"))


def _search(budgets: list[float]) -> Search:
    asked = request.args
    return Search(
        words=asked.get("q", "")[:MAX_WORDS_LENGTH].strip(),
        room=asked["room"] if asked.get("room") in labels.ROOMS else "",
        effort=asked["effort"] if asked.get("effort") in labels.EFFORTS else "",
        budget=next((each for each in budgets if f"{each:.0f}" == asked.get("budget")), None),
    )
