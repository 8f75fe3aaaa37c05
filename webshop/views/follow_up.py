"""The survey that the follow-up mail links to."""

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue

from webshop import labels
from webshop.journey.contact import can_ask_follow_up
from webshop.journey.follow_up import answer_follow_up, follow_up_for_token, other_measures
from webshop.journey.trials import trial_for_token
from webshop.language import _, gettext
from webshop.models.participants import Trial
from webshop.models.plans import answers, choices, chosen_measures, marks, on_offer, saved_so_far
from webshop.models.records import Barrier, Status
from webshop.views.audience import address_household
from webshop.views.forms import Form

pages = Blueprint("follow_up", __name__)

MAX_TEXT = 2_000
HELD_UP = (Status.PARTLY, Status.INTEND, Status.DROPPED)
NEXT_MEASURES = 3


@pages.route("/follow-up/<word:token>", methods=["GET", "POST"])
def survey(token: str) -> ResponseReturnValue:
    follow_up = follow_up_for_token(token) or abort(404)
    trial, form = follow_up.trial, Form()
    address_household(trial)
    if follow_up.answered_at:
        return _thanks(trial, form)

    chosen, others = chosen_measures(trial, marks(trial)), other_measures(trial)
    statuses = form.one_each(
        "status",
        {measure.id: _("Say how it went: %(title)s", title=measure.title) for measure in chosen},
        {status.value: status for status in Status},
    )
    barriers = {
        measure: barrier
        for measure, status in statuses.items()
        for barrier in Barrier
        if status in HELD_UP and form.values.get(f"barrier-{measure}") == barrier
    }
    also_done = set(form.values.getlist("other"))
    known = also_done <= {measure.id for measure in others}
    changed = _("Your plan has changed. Check what else you did, and send again")
    form.require(known, "others", changed)
    text = form.values.get("other_text", "").replace("\r\n", "\n").replace("\0", "").strip()
    too_long = _("Use %(limit)s characters or fewer", limit=MAX_TEXT)
    form.require(len(text) <= MAX_TEXT, "other_text", too_long)
    if form.valid:
        statuses |= dict.fromkeys(also_done, Status.DONE)
        answer_follow_up(follow_up, statuses, barriers, text)
        return redirect(url_for(".survey", token=token), 303)
    return form.page(
        "household/follow_up.html",
        follow_up=follow_up,
        trial=trial,
        chosen=chosen,
        ticked_off={measure for measure, row in choices(trial).items() if row.ticked_off_at},
        others=others,
        also_done=also_done,
        statuses={status: gettext(label) for status, label in labels.STATUSES.items()},
        max_text=MAX_TEXT,
    )


def _thanks(reported: Trial, form: Form) -> ResponseReturnValue:
    latest = trial_for_token(reported.participant.token) or reported
    if latest.round == 1 or not latest.arm:
        return form.page("household/thanks.html", trial=latest)
    marked = marks(latest)
    return form.page(
        "household/next_round.html",
        trial=latest,
        before=reported,
        total=saved_so_far(latest),
        carried_out=[latest.catalogue.by_id[measure] for measure in latest.carried_out],
        under_way=chosen_measures(latest, marked),
        upcoming=on_offer(latest, answers(latest), marked)[:NEXT_MEASURES],
        can_ask_follow_up=can_ask_follow_up(latest),
    )
