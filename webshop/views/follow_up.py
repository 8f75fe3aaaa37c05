"""The follow-up survey: by the link in its mail, or by a participant's id."""

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from webshop import labels
from webshop.catalogue.measures import Measure
from webshop.designs.questionnaires import MAX_TEXT
from webshop.journey.contact import can_ask_follow_up
from webshop.journey.entry import Refusal, identify, link_key
from webshop.journey.follow_up import (
    Reported,
    answer_follow_up,
    follow_up_for_token,
    follow_up_of,
    is_answered,
    other_measures,
)
from webshop.journey.trials import first_trial_for_id, trial_for_token
from webshop.language import _, gettext
from webshop.models.participants import Trial
from webshop.models.plans import (
    answers,
    choices,
    chosen_measures,
    marks,
    on_offer,
    plan_marks,
    saved_so_far,
)
from webshop.models.records import Barrier, Status
from webshop.models.studies import study_named
from webshop.views.audience import address_household, address_visitor, here
from webshop.views.forms import Form, all_among
from webshop.views.refusals import refusal_page
from webshop.views.whereabouts import started_here

pages = Blueprint("follow_up", __name__)

HELD_UP = (Status.PARTLY, Status.INTEND, Status.DROPPED)
NEXT_MEASURES = 3


@pages.route("/follow-up/<word:token>", methods=["GET", "POST"])
def survey(token: str) -> ResponseReturnValue:
    follow_up = follow_up_for_token(token) or abort(404)
    address_household(follow_up.trial)
    if follow_up.answered_at or follow_up.trial.participant.screened_out:
        return _thanks(follow_up.trial)
    return _survey(follow_up.trial, blind=False)


@pages.route("/again/<word:name>/<word:key>", methods=["GET", "POST"])
def by_id(name: str, key: str) -> ResponseReturnValue:
    """Others may know an id, so only the browser that made the plan is asked about it by name."""
    study = study_named(name)
    if not (study and study.design.has_ids and key == link_key(study, "follow-up")):
        abort(404)
    address_visitor(study)
    if isinstance(entry := identify(study, request.args), Refusal):
        return refusal_page(study, entry)
    trial = first_trial_for_id(study, entry.external_id or "")
    if not (trial and trial.finished_at) or study.simulated:
        return refusal_page(study, Refusal.NEEDS_LINK if entry.secret else Refusal.UNKNOWN_ID)
    blind = not entry.secret and not started_here(trial.participant)
    if is_answered(follow_up_of(trial), blind=blind):
        return Form().page("household/finished.html", code=study.design.recruiting.follow_up_code)
    if blind and (trial.participant.follow_up_consented_at or study.design.follow_up.next_round):
        return refusal_page(study, Refusal.NEEDS_MAIL)  # a stranger's slip must not replace those
    return _survey(trial, blind=blind)


def _survey(trial: Trial, *, blind: bool) -> ResponseReturnValue:
    form = Form()
    chosen: list[Measure] = [] if blind else chosen_measures(trial, plan_marks(trial))
    others = list(trial.catalogue.measures) if blind else other_measures(trial)
    statuses = form.one_each(
        "status",
        {measure.id: _("Say how it went: %(title)s", title=measure.title) for measure in chosen},
        {status: Status(status) for status in labels.STATUSES},
    )
    reasons = {measure: form.values.get(f"barrier-{measure}", "") for measure in statuses}
    all_among([*reasons.values()], tuple(Barrier))
    barriers = {m: Barrier(why) for m, why in reasons.items() if why and statuses[m] in HELD_UP}
    also_done = set(form.values.getlist("other"))
    known = also_done <= {measure.id for measure in others}
    changed = _("Your plan has changed. Check what else you did, and send again")
    form.require(known, "others", changed)
    text = form.free_text("other_text")
    if form.valid:
        statuses |= dict.fromkeys(also_done, Status.DONE)
        answer_follow_up(trial, Reported(statuses, barriers, text, blind))
        return redirect(here(), 303)
    ticked = {measure for measure, row in choices(trial).items() if row.ticked_off_at}
    return form.page(
        "household/follow_up.html",
        design=trial.design,
        chosen=chosen,
        blind=blind,
        ticked_off=ticked,
        others=others,
        also_done=also_done,
        statuses={status: gettext(label) for status, label in labels.STATUSES.items()},
        max_text=MAX_TEXT,
    )


def _thanks(reported: Trial) -> ResponseReturnValue:
    form = Form()
    latest = trial_for_token(reported.participant.token) or reported
    if latest.round == 1 or not latest.has_list:
        return form.page("household/thanks.html", trial=latest)
    marked = marks(latest)
    return form.page(
        "household/next_round.html",
        trial=latest,
        before=reported,
        total=saved_so_far(latest),
        carried_out=[
            measure for measure in latest.catalogue.measures if measure.id in latest.carried_out
        ],
        under_way=chosen_measures(latest, marked),
        upcoming=on_offer(latest, answers(latest), marked)[:NEXT_MEASURES],
        can_ask_follow_up=can_ask_follow_up(latest),
    )
