"""Steps that ask what a household thinks of measures or lists, a page at a time."""

import re

from flask import abort, g
from flask.typing import ResponseReturnValue

from webshop.designs.steps import Judging, RateAgain
from webshop.journey.pages import open_page, turns_as_shown
from webshop.journey.preferences import judge, page_back
from webshop.journey.trials import trials_of_round
from webshop.models.participants import Trial
from webshop.models.plans import current_profile
from webshop.recommenders import rating_help, rows
from webshop.recommenders.intakes import Page, rated_again
from webshop.recommenders.listing import Asked, Profile
from webshop.views.forms import Form, ticked
from webshop.views.visit.cards import cards
from webshop.views.visit.replies import read_reply
from webshop.views.whereabouts import onward

PAGE_NAME = re.compile(r"[0-9]{1,3}( \S+)+")
TEMPLATES = {
    Asked.WEIGHT: "weights",
    Asked.PICK: "choice_set",
    Asked.RATING: "rating",
    Asked.SECOND_RATING: "rating",
    Asked.READ: "browse",
    Asked.MOOD: "mood",
    Asked.LIKES: "feedback",
    Asked.AROUSAL: "feedback",
    Asked.VARIED: "compare_lists",
}


def judging_page(trial: Trial, step: Judging) -> ResponseReturnValue:
    """The form names its page, so that sending it twice cannot answer the next one."""
    form, household = Form(), current_profile(trial)
    if not (page := open_page(trial, step, household)):  # a corrected home has left nothing to ask
        judge(trial, step, None)
        return onward(trial)
    name = " ".join([str(page.number), *page.subjects])
    if form.posted:
        if not PAGE_NAME.fullmatch(sent := form.values.get("page", "")):
            abort(400)
        if sent != name:
            return onward(trial)
        if ticked("back"):
            if "by_id" not in g:  # or a stranger could take back all that was said
                page_back(trial, step, page.number)
            return onward(trial)
        reply = read_reply(form, page)
        if form.valid:
            judge(trial, step, reply)
            return onward(trial)
    return form.page(
        f"household/{TEMPLATES[page.asks[-1]]}.html",
        trial=trial,
        step=step,
        page=page,
        page_name=name,
        home=trial.home,
        measures=trial.catalogue.by_id,
        cards=cards(trial, "h3" if Asked.READ in page.asks else "h2"),
        **_also_shown(trial, step, page, household),
    )


def _also_shown(trial: Trial, step: Judging, page: Page, household: Profile) -> dict[str, object]:
    earlier = household.pages(page.asks[-1])
    last = earlier[-1] if earlier and "by_id" not in g else {}
    match page.asks[-1]:
        case Asked.PICK:
            return {"last_pick": next((measure for measure in last if last[measure]), None)}
        case Asked.RATING | Asked.SECOND_RATING:
            return {"passed": None in last.values(), **_help(trial, step, page, household)}
        case Asked.READ:
            return {"rows": rows.deal(page.subjects, trial.catalogue)}
        case Asked.VARIED:
            lists = {str(each.position): each.order for each in trials_of_round(trial)}
            return {"lists": {turn: lists[turn] for turn in turns_as_shown(trial, household)}}
    return {}


def _help(trial: Trial, step: Judging, page: Page, household: Profile) -> dict[str, object]:
    kind, stock, measure = trial.design.arm(trial.arm).rating_help, trial.stock, page.subjects[0]
    tags = rating_help.tags(measure, household, stock) if kind == "tags" else []
    exemplars = {}
    if kind == "exemplars" and "by_id" not in g:  # an id alone shows nothing that was said
        # A first rating that is shown would only be copied.
        again = rated_again(household, stock, step.count) if isinstance(step, RateAgain) else []
        exemplars = rating_help.exemplars(measure, household, stock, hidden=again)
    return {"tags": tags, "exemplars": exemplars}
