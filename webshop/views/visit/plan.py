"""The plan's page, with its dates, ticks and calendar file."""

from datetime import date, timedelta
from functools import partial

from flask import Response, abort, g, redirect, request
from flask.typing import ResponseReturnValue

from webshop import wording
from webshop.catalogue.savings import counted
from webshop.journey import contact
from webshop.journey.progress import Progress, note_progress
from webshop.language import _
from webshop.mail.links import site_link
from webshop.models.database import now
from webshop.models.participants import Trial
from webshop.models.plans import (
    choices,
    chosen_measures,
    done_measures,
    plan_marks,
    skipped_measures,
)
from webshop.views.current import settings
from webshop.views.forms import Form, all_among
from webshop.views.whereabouts import in_own_browser, onward, visit_url

SATURDAY = 5


def plan_page(trial: Trial) -> ResponseReturnValue:
    if in_own_browser() and trial.current_step and trial.round == 1:
        return onward(trial)
    if trial.participant.screened_out or not trial.design.arms or "by_id" in g:
        return _finished_page(trial)
    form = Form()
    if given := form.contact(trial.design, required=True):
        correcting = in_own_browser() and trial.participant.has_address
        (contact.correct_address if correcting else contact.give_address)(trial, given)
        return redirect(visit_url(trial, "plan", _anchor="keep"), 303)
    marked = plan_marks(trial)
    chosen, interactive = chosen_measures(trial, marked), trial.design.plan.interactive
    return form.page(
        "household/interactive_plan.html" if interactive else "household/plan.html",
        trial=trial,
        home=trial.home,
        correctable=contact.correctable_address(trial) if in_own_browser() else None,
        can_ask_follow_up=contact.can_ask_follow_up(trial),
        can_give_address=contact.can_give_address(trial),
        lacks_follow_up=partial(contact.round_lacks_follow_up, trial),
        chosen=chosen,
        counted=counted(chosen, trial.home),
        done=done_measures(trial, skipped_measures(trial), marked),
        link=site_link(settings(), "private.plan", token=trial.participant.token),
        way_back=_way_back(),
        choices=choices(trial) if interactive else {},
        days=_days() if interactive else {},
    )


def save_progress(trial: Trial) -> ResponseReturnValue:
    """Changes only the measures that the form names: the script sends one at a time."""
    if not trial.design.plan.interactive or trial.closed:
        abort(409)
    done = all_among(request.form.getlist("done"), trial.catalogue.by_id)
    then = "calendar" if request.form.get("then") == "calendar" else "plan"
    note_progress(
        trial,
        {
            measure: Progress(_date(request.form[field]), measure in done)
            for measure in trial.catalogue.by_id
            if (field := f"when-{measure}") in request.form
        },
    )
    return redirect(visit_url(trial, then), 303)


def calendar_file(trial: Trial) -> ResponseReturnValue:
    from webshop.exports.calendar import plan_calendar

    if not (trial.design.plan.interactive and (content := plan_calendar(trial, _way_back()))):
        return redirect(visit_url(trial, "plan"), 303)
    headers = {"Content-Disposition": 'attachment; filename="wattnext.ics"'}
    return Response(content, mimetype="text/calendar", headers=headers)


def _finished_page(trial: Trial) -> ResponseReturnValue:
    recruiting, screened_out = trial.design.recruiting, trial.participant.screened_out
    if trial.finished_at or trial.round > 1:
        code, url = recruiting.completion_code, recruiting.completion_url
    else:
        code, url = recruiting.screened_out_code if screened_out else None, None
    return Form().page(
        "household/finished.html", trial=trial, screened_out=screened_out, code=code, url=url
    )


def _way_back() -> str:
    return site_link(settings(), "way_back.find")


def _days() -> dict[date, str]:
    today = now().date()
    weekend = today + timedelta((SATURDAY - today.weekday()) % 7 or 7)
    named = {
        today + timedelta(1): _("tomorrow"),
        weekend: _("on Saturday"),
        today: _("today"),
        today + timedelta(14): _("in two weeks"),
        today + timedelta(28): _("in four weeks"),
        today + timedelta(91): _("in three months"),
        today + timedelta(182): _("in six months"),
    }
    return {when: f"{wording.day(when)} ({named[when]})" for when in sorted(named)}


def _date(sent: str) -> date | None:
    try:
        when = date.fromisoformat(sent) if sent else None
    except ValueError:
        abort(400)
    return when if when is None or abs(when.year - now().year) <= 10 else abort(400)
