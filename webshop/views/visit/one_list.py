"""The shop laid out as one list of every measure."""

from flask.typing import ResponseReturnValue

from webshop.designs.schema import Shop
from webshop.journey.choose import save_form
from webshop.language import _, say
from webshop.models.participants import Trial
from webshop.models.plans import skipped_measures
from webshop.models.records import Mark
from webshop.views.forms import Form
from webshop.views.visit.shelf import basket, cards, once_ticked, sent_batch, shown_marks
from webshop.views.whereabouts import onward


def one_list_page(trial: Trial, step: Shop) -> ResponseReturnValue:
    form, catalogue = Form(), trial.catalogue
    if form.posted:
        added, already = set(form.values.getlist("add")), set(form.values.getlist("already"))
        for measure in catalogue.measures:
            if measure.id in added and measure.id in already:
                form.problems[f"m-{measure.id}"] = _(
                    "%(title)s: tick either Add or I already do this, not both", title=measure.title
                )
        marked = dict.fromkeys(added, Mark.CHOSEN) | dict.fromkeys(already, Mark.ALREADY_DONE)
        ever_ticked = once_ticked(trial)
        if form.valid:
            save_form(trial, marked, ever_ticked - marked.keys(), sent_batch())
            return onward(trial)
    else:
        marked = shown_marks(trial)
        added = {measure for measure, mark in marked.items() if mark == Mark.CHOSEN}
        already = {measure for measure, mark in marked.items() if mark == Mark.ALREADY_DONE}
        ever_ticked = added | already
    return form.page(
        "household/shop.html",
        trial=trial,
        step=step,
        home=trial.home,
        order_name=say(trial.design.arm(trial.arm).order_name) if step.show_order_name else "",
        measures=catalogue.by_id,
        cards=cards(trial, "h2"),
        skipped=skipped_measures(trial),
        added=added,
        already=already,
        ever_ticked=sorted(ever_ticked),
        basket=basket(trial, marked),
    )
