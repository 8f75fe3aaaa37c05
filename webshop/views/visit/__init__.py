"""A household's own pages. Each is served twice: to its cookie, and behind its private link."""

from collections.abc import Callable
from typing import Any, get_args

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from webshop.designs.questionnaires import Questionnaire
from webshop.designs.steps import (
    AboutHome,
    ComeBack,
    Information,
    Judging,
    Questions,
    Shop,
    Together,
)
from webshop.journey.trials import trial_for_token
from webshop.language import _
from webshop.models.participants import Trial
from webshop.views.audience import address_household
from webshop.views.errors import message_page
from webshop.views.visit import mail, own_data, plan
from webshop.views.visit.come_back import come_back_page
from webshop.views.visit.home import home_page
from webshop.views.visit.judging import judging_page
from webshop.views.visit.one_list import one_list_page
from webshop.views.visit.questionnaire import information_page, questionnaire_page
from webshop.views.visit.questions import questions_page
from webshop.views.visit.shelf import save_batch
from webshop.views.visit.three_lists import three_lists_page
from webshop.views.visit.together import together_page
from webshop.views.whereabouts import onward, own_trial, visit_url

Page = Callable[..., ResponseReturnValue]
LAYOUTS: dict[str, Page] = {
    "list": one_list_page,
    "three-lists": three_lists_page,
    "batches": one_list_page,
    "table": one_list_page,
    "rows": one_list_page,
}


def shop_page(trial: Trial, step: Shop) -> ResponseReturnValue:
    return LAYOUTS[trial.design.arm(trial.arm).layout](trial, step)


STEP_PAGES: dict[type, Page] = {
    AboutHome: home_page,
    Questions: questions_page,
    **dict.fromkeys(get_args(Judging), judging_page),
    ComeBack: come_back_page,
    Together: together_page,
    Shop: shop_page,
    Questionnaire: questionnaire_page,
    Information: information_page,
}

in_browser = Blueprint("visit", __name__, url_prefix="/s/<word:name>")
by_link = Blueprint("private", __name__, url_prefix="/my/<word:token>")


def step(trial: Trial, step_name: str) -> ResponseReturnValue:
    """Sends a household that is in the wrong place to the right one."""
    for each in trial.design.steps:
        if each.name == step_name and trial.can_visit(each):
            return STEP_PAGES[type(each)](trial, each)
    return onward(trial)


def _serve(page: Page, trial: Trial, values: dict[str, Any]) -> ResponseReturnValue:
    address_household(trial)
    if request.method == "POST" and request.args.get("round", trial.round, int) != trial.round:
        advice = _("You have answered the follow-up since, so that page is out of date.")
        link = (visit_url(trial, "plan"), _("See my plan"))
        return message_page(_("Your plan has moved on"), advice, 409, link)
    moved_on = (
        request.method == "POST" and request.args.get("turn", trial.position, int) != trial.position
    )
    if moved_on or ("by_id" in g and not _open_by_id(page, trial, values)):
        return abort(409) if page is save_batch else onward(trial)
    return page(trial, **values)


def _open_by_id(page: Page, trial: Trial, values: dict[str, Any]) -> bool:
    """An id alone opens the steps that are still to come, and the last page without its plan."""
    ahead = trial.current_step if trial.round == 1 else None
    if page is step:
        return bool(ahead and ahead.name == values["step_name"])
    return page is plan.plan_page or (page is save_batch and isinstance(ahead, Shop))


def _is_second_click(page: Page) -> bool:
    return page is own_data.withdraw_page and request.form.get("sure") == "yes"


def _route(endpoint: str, page: Page, methods: str, rule: str, mailed: str | None = None) -> None:
    @in_browser.route(rule, endpoint=endpoint, methods=methods.split())
    def for_cookie(name: str, **values: Any) -> ResponseReturnValue:
        if trial := own_trial(name):
            return _serve(page, trial, values)
        if _is_second_click(page):
            return own_data.second_click_page()
        if page is save_batch:  # a script would take the landing page for "saved"
            abort(404)
        return redirect(url_for("landing.study", name=name), 303)

    @by_link.route(rule if mailed is None else mailed, endpoint=endpoint, methods=methods.split())
    def for_token(token: str, **values: Any) -> ResponseReturnValue:
        if trial := trial_for_token(token):
            return _serve(page, trial, values)
        return own_data.second_click_page() if _is_second_click(page) else abort(404)


_route("step", step, "GET POST", "/<word:step_name>")
_route("activity", save_batch, "POST", "/shop/activity")
_route("plan", plan.plan_page, "GET POST", "/plan", mailed="")
_route("progress", plan.save_progress, "POST", "/plan/progress")
_route("calendar", plan.calendar_file, "GET", "/plan/calendar.ics")
_route("ask_again", mail.ask_again, "POST", "/plan/ask-again")
_route("stop", mail.stop_page, "GET POST", "/plan/stop", mailed="/stop")
_route("data", own_data.data_page, "GET POST", "/plan/data")
_route("data_file", own_data.data_file, "GET", "/plan/data.json")
_route("withdraw", own_data.withdraw_page, "GET POST", "/plan/withdraw")
