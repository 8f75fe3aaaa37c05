"""Which household a browser is, and where it should be."""

from secrets import token_hex
from typing import Any

from flask import redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from webshop.designs.schema import Shop, Step
from webshop.journey.trials import trial_for_token, trial_in_browser
from webshop.models.participants import Trial


def browser_key() -> str:
    """Set before consent, so that a double click on Start is one household and not two."""
    if "browser" not in session:
        session.permanent = True
        session["browser"] = token_hex(16)
    return str(session["browser"])


def own_trial(study_name: str) -> Trial | None:
    guest = trial_for_token(session["guest"]) if "guest" in session else None
    if guest and guest.participant.study.name == study_name:
        return guest
    return trial_in_browser(study_name, session["browser"]) if "browser" in session else None


def in_own_browser() -> bool:
    """Known by its cookie, and not by a link. No secret then enters the browser's history."""
    return request.blueprint in ("landing", "visit")


def visit_url(trial: Trial, page: str, **values: Any) -> str:
    if in_own_browser():
        return url_for(f"visit.{page}", name=trial.participant.study.name, **values)
    return url_for(f"private.{page}", token=trial.participant.token, **values)


def post_url(trial: Trial, page: str, **values: Any) -> str:
    """Names its round, so that a tab left open cannot change the next one."""
    this_round = trial.round if trial.design.follow_up.next_round else None
    return visit_url(trial, page, round=this_round, **values)


def step_url(trial: Trial, step: Step) -> str:
    anchor = None
    if isinstance(step, Shop):  # the fragment scrolls the list, with or without script
        anchor = f"m-{trial.place}" if trial.place else None if trial.lists else "start"
    return visit_url(trial, "step", step_name=step.name, _anchor=anchor)


def onward(trial: Trial) -> ResponseReturnValue:
    step = trial.current_step
    return redirect(step_url(trial, step) if step else visit_url(trial, "plan"), 303)
