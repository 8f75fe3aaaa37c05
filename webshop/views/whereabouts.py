"""Which household a browser is, and where it should be.

Only this module reads or writes the cookie's three answers to the first question. The first that
fits counts: `guest`, a printed code typed on a shared device; `entered_as`, a participant's id
alone, which others may know, so that `g.by_id` hides what was said; and `browser`, its own key.
"""

from hashlib import sha256
from secrets import token_hex
from typing import Any

from flask import g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from webshop.designs.steps import Shop, Step
from webshop.journey.trials import trial_for_id, trial_for_token, trial_in_browser, trial_of
from webshop.models.participants import Participant, Trial
from webshop.models.studies import study_named


def browser_key() -> str:
    """Set before consent, so that a double click on Start is one household and not two."""
    if "browser" not in session:
        session.permanent = True
        session["browser"] = token_hex(16)
    return str(session["browser"])


def key_for_another(external_id: str) -> str:
    """For the next participant at a browser that has one. A double click gives the same key."""
    return sha256(f"{browser_key()} {external_id}".encode()).hexdigest()[:32]


def become(key: str) -> None:
    if session["browser"] != key or "entered_as" in session or "guest" in session:
        session["browser"] = key
        session.pop("entered_as", None)
        session.pop("guest", None)


def enter_by_id(study_name: str, external_id: str | None) -> None:
    session["entered_as"], g.by_id = (study_name, external_id), True


def enter_as_guest(participant: Participant) -> None:
    session["guest"] = participant.token  # not in the address, which the history would keep


def started_here(participant: Participant) -> bool:
    return participant.browser_key == session.get("browser")


def own_trial(study_name: str) -> Trial | None:
    guest = trial_for_token(session["guest"]) if "guest" in session else None
    if guest and guest.participant.study.name == study_name:
        return guest
    # Not by the participant's number, which a restore can give to someone else.
    name, external_id = session.get("entered_as", (None, None))
    study = study_named(name) if name == study_name else None
    if study and (by_id := trial_for_id(study, external_id)):
        g.by_id = True
        return by_id
    return trial_in_browser(study_name, session["browser"]) if "browser" in session else None


def in_own_browser() -> bool:
    """Known by its cookie, and not by a link. No secret then enters the browser's history."""
    return request.blueprint in ("landing", "visit")


def visit_url(trial: Trial, page: str, **values: Any) -> str:
    if in_own_browser():
        return url_for(f"visit.{page}", name=trial.participant.study.name, **values)
    return url_for(f"private.{page}", token=trial.participant.token, **values)


def post_url(trial: Trial, page: str, **values: Any) -> str:
    """Names its trial, so that a double click or an old tab cannot change the next one."""
    this_round = trial.round if trial.design.follow_up.next_round else None
    turn = trial.position if trial.design.for_each_arm else None
    return visit_url(trial, page, round=this_round, turn=turn, **values)


def step_url(trial: Trial, step: Step) -> str:
    anchor = None
    if isinstance(step, Shop):  # the fragment scrolls the list, with or without script
        if trial.place and "by_id" not in g:
            anchor = f"m-{trial.place}"
        elif not trial.lists:
            anchor = "start"
    return visit_url(trial, "step", step_name=step.name, _anchor=anchor)


def onward(trial: Trial) -> ResponseReturnValue:
    if trial.closed and trial.design.for_each_arm:
        trial = trial_of(trial.participant_id) or trial
    step = None if "by_id" in g and trial.round > 1 else trial.current_step
    return redirect(step_url(trial, step) if step else visit_url(trial, "plan"), 303)
