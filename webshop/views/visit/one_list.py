"""The shop laid out as one list: whole, a batch at a time, in rows, or as a table to sort."""

from flask import abort, g, redirect
from flask.typing import ResponseReturnValue

from webshop.designs.steps import Shop
from webshop.journey.browse import show_more, sort_table
from webshop.journey.choose import save_form
from webshop.language import _, say
from webshop.models.participants import Trial
from webshop.models.plans import current_profile, skipped_measures, unseen_measures
from webshop.models.records import Mark
from webshop.recommenders.attributes import ATTRIBUTES
from webshop.views.forms import Form
from webshop.views.visit.cards import cards
from webshop.views.visit.replies import read_weights
from webshop.views.visit.shelf import basket, once_ticked, sent_batch, shown_marks
from webshop.views.whereabouts import onward, visit_url

SORTS = {f"sort:{sign}{name}": sign + name for name in ATTRIBUTES for sign in ("", "-")}


def one_list_page(trial: Trial, step: Shop) -> ResponseReturnValue:
    form, catalogue, arm = Form(), trial.catalogue, trial.design.arm(trial.arm)
    if form.posted:
        added, already = set(form.values.getlist("add")), set(form.values.getlist("already"))
        for measure in catalogue.measures:
            if measure.id in added and measure.id in already:
                form.problems[f"m-{measure.id}"] = _(
                    "%(title)s: tick either Add or I already do this, not both", title=measure.title
                )
        marked = dict.fromkeys(added, Mark.CHOSEN) | dict.fromkeys(already, Mark.ALREADY_DONE)
        ever_ticked, press = once_ticked(trial), _pressed(form, arm.layout)
        weights = read_weights(form) if press.startswith("more") and _own_weights(trial) else None
        if form.valid:
            save_form(trial, marked, ever_ticked - marked.keys(), sent_batch(), leaving=not press)
            return _stay(trial, step, press, weights) if press else onward(trial)
    else:
        marked = shown_marks(trial)
        added = {measure for measure, mark in marked.items() if mark == Mark.CHOSEN}
        already = {measure for measure, mark in marked.items() if mark == Mark.ALREADY_DONE}
        ever_ticked = added | already
    return form.page(
        f"household/{arm.layout if arm.layout in ('table', 'rows') else 'shop'}.html",
        trial=trial,
        step=step,
        home=trial.home,
        order_name=say(arm.order_name) if step.show_order_name else "",
        measures=catalogue.by_id,
        cards=cards(trial, "h3" if arm.layout == "rows" else "h2"),
        skipped=skipped_measures(trial),
        added=added,
        already=already,
        ever_ticked=sorted(ever_ticked),
        basket=basket(trial, marked),
        is_short=bool(arm.length),
        more=arm.layout == "batches"
        and {"left": unseen_measures(trial), "weights": _own_weights(trial)},
    )


def _pressed(form: Form, layout: str) -> str:
    """`more:` and how many the page had, `sort:` and a column, or nothing for Done."""
    press = form.values.get("press", "")
    verb, _, count = press.partition(":")
    more = verb == "more" and count.isascii() and count.isdigit() and len(count) < 6
    fits = {"batches": more, "table": press in SORTS}.get(layout)
    return press if fits or not press else abort(400)


def _stay(
    trial: Trial, step: Shop, press: str, weights: dict[str, int] | None
) -> ResponseReturnValue:
    if press in SORTS:
        sort_table(trial, SORTS[press])
        anchor = "start"
    else:
        show_more(trial, had := int(press.removeprefix("more:")), weights)
        anchor = next((f"m-{measure}" for measure in trial.order[had:]), "more")
    return redirect(visit_url(trial, "step", step_name=step.name, _anchor=anchor), 303)


def _own_weights(trial: Trial) -> dict[str, int | None]:
    """Shown beside "Show me more", where they can be changed."""
    return {} if "by_id" in g else current_profile(trial).weights
