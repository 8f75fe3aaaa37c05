"""An arm's intake, and the second rating: weights, choices and ratings, a page at a time."""

from flask import abort, g
from flask.typing import ResponseReturnValue

from webshop import labels
from webshop.designs.steps import Preferences, RateAgain
from webshop.journey.pages import open_page
from webshop.journey.preferences import judge, page_back
from webshop.language import _, gettext
from webshop.models.judgements import Reply
from webshop.models.participants import Trial
from webshop.models.plans import current_profile
from webshop.recommenders import rating_help
from webshop.recommenders.attributes import ATTRIBUTES
from webshop.recommenders.intakes import Page, rated_again
from webshop.recommenders.listing import Asked, Profile
from webshop.views.forms import Form, all_among
from webshop.views.visit.cards import cards
from webshop.views.whereabouts import onward

Values = dict[tuple[Asked, str], int | None]
CANNOT_SAY = "unsure"


def preferences_page(trial: Trial, step: Preferences | RateAgain) -> ResponseReturnValue:
    """The form names its page, so that sending it twice cannot answer the next one."""
    form, household = Form(), current_profile(trial)
    if not (page := open_page(trial, step, household)):  # a corrected home has left nothing to ask
        judge(trial, step, None)
        return onward(trial)
    name = " ".join([str(page.number), *page.subjects])
    template, read = PAGES[page.asks[-1]]
    if form.posted:
        if form.values.get("page") != name:
            return onward(trial)
        if "back" in form.values:
            if "by_id" not in g:  # or a stranger could take back all that was said
                page_back(trial, step, page.number)
            return onward(trial)
        values = read(form, page)
        if form.valid:
            judge(trial, step, Reply(page, values, _opened(form, page)))
            return onward(trial)
    return form.page(
        f"household/{template}.html",
        trial=trial,
        step=step,
        page=page,
        page_name=name,
        home=trial.home,
        measures=trial.catalogue.by_id,
        cards=cards(trial, "h2"),
        **_last_page(page, household),
        **_help(trial, step, page, household),
    )


def read_weights(form: Form) -> dict[str, int]:
    problems = {
        name: _("Say how much this matters: %(what)s", what=gettext(labels.ATTRIBUTES[name][0]))
        for name in ATTRIBUTES
    }
    return form.one_each("weight", problems, _as_numbers(labels.WEIGHTS))


def _weights(form: Form, _page: Page) -> Values:
    return {(Asked.WEIGHT, name): weight for name, weight in read_weights(form).items()}


def _pick(form: Form, page: Page) -> Values:
    [picked] = all_among([form.values.get("pick", "")], page.subjects) or abort(400)
    return {(Asked.PICK, measure): int(measure == picked) for measure in page.subjects}


def _rating(form: Form, page: Page) -> Values:
    values, [measure] = Values(), page.subjects
    if Asked.SINCE in page.asks:
        since = form.one_of("since", _as_numbers(labels.SINCE), _("Say when you last did this"))
        values[Asked.SINCE, measure] = since
    options = {**_as_numbers(labels.RATINGS), CANNOT_SAY: None}
    rating = form.one_of("rating", options, _("Say how much you like this"))
    return values | {(page.asks[-1], measure): rating}


PAGES = {
    Asked.WEIGHT: ("weights", _weights),
    Asked.PICK: ("choice_set", _pick),
    Asked.RATING: ("rating", _rating),
    Asked.SECOND_RATING: ("rating", _rating),
}


def _as_numbers(options: dict[str, str]) -> dict[str, int]:
    return {value: int(value) for value in options}


def _opened(form: Form, page: Page) -> frozenset[str] | None:
    """Only the script sends this field."""
    if "opened" not in form.values:
        return None
    return frozenset(all_among(form.values["opened"].split(), page.subjects))


def _last_page(page: Page, household: Profile) -> dict[str, object]:
    earlier = household.pages(page.asks[-1])
    last = earlier[-1] if earlier and "by_id" not in g else {}
    picks = (measure for measure in last if last[measure] and Asked.PICK in page.asks)
    return {"last_pick": next(picks, None), "passed": None in last.values()}


def _help(
    trial: Trial, step: Preferences | RateAgain, page: Page, household: Profile
) -> dict[str, object]:
    kind, stock, measure = trial.design.arm(trial.arm).rating_help, trial.stock, page.subjects[0]
    tags = rating_help.tags(measure, household, stock) if kind == "tags" else []
    exemplars = {}
    if kind == "exemplars" and "by_id" not in g:  # an id alone shows nothing that was said
        # A first rating that is shown would only be copied.
        again = rated_again(household, stock, step.count) if isinstance(step, RateAgain) else []
        exemplars = rating_help.exemplars(measure, household, stock, hidden=again)
    return {"tags": tags, "exemplars": exemplars}
