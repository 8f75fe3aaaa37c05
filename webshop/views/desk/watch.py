"""How a study is going, opening and closing it, and who counts."""

from collections.abc import Callable
from functools import partial

from flask import redirect, request, url_for
from flask.typing import ResponseReturnValue

from webshop.designs.procedure import FLAGS
from webshop.exports.about import space_note, space_versions
from webshop.jobs.tasks import TrainPeople
from webshop.journey.entry import why_shut
from webshop.mail.transports import has_way_out
from webshop.models.site import FRONT_STUDY, site_value
from webshop.models.studies import Study, materials
from webshop.studies import exclusions, lifecycle
from webshop.studies.evidence import households_needed
from webshop.studies.readiness import readiness, when_it_learns
from webshop.studies.structural_model import model_warning
from webshop.studies.train_people import why_not_now
from webshop.views.current import settings
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, study_or_404, typed, whole_number
from webshop.watch import outbox, people
from webshop.watch.flow import arrivals, flow


@desk.route("/studies/<word:name>", methods=["GET", "POST"])
def study(name: str) -> ResponseReturnValue:
    def open_it() -> ResponseReturnValue:
        lifecycle.open_study(name)
        return redirect(url_for(".study_recruit", name=name), 303)

    def delete() -> ResponseReturnValue:
        lifecycle.delete_study(name)
        return redirect(url_for(".studies"), 303)

    found = study_or_404(name)
    act(
        {
            "open": (open_it, "The study is open, and its design is frozen."),
            "pause": (
                partial(lifecycle.pause_study, name),
                "Paused. Those who started can finish.",
            ),
            "close": (partial(lifecycle.close_study, name), "Closed. Follow-ups still go."),
            "front": (partial(lifecycle.put_in_front, name), "The site's address now leads here."),
            "train": (lambda: begin(TrainPeople(name)), ""),
            "delete": (delete, f"{name} is deleted."),
        }
    )
    return page(
        "watch",
        study=found,
        shut=why_shut(found, settings()),
        is_front=site_value(FRONT_STUDY) == name,
        provisional=materials(found.current_scale_id()).scale.provisional,
        model_warning=model_warning(found) if found.state == "draft" else None,
        **_space(found),
        rankers=readiness(found),
        when_it_learns=when_it_learns(found),
        can_train=not why_not_now(found),
        flow=flow(found),
        arrivals=arrivals(found),
    )


def _space(study: Study) -> dict[str, object]:
    versions = space_versions(study)
    measures = len(materials(study.current_scale_id()).catalogue.measures)
    return {
        "space_notes": [space_note(version) for version in versions],
        "space_needs": households_needed(measures) if versions == [None] else {},
    }


@desk.get("/studies/<word:name>/mail")
def study_mail(name: str) -> ResponseReturnValue:
    found = study_or_404(name)
    return page(
        "mail",
        study=found,
        mail=outbox.mail_states(found),
        states=outbox.STATES,
        as_files=has_way_out(settings()) and not settings().smtp_url,
    )


@desk.route("/studies/<word:name>/participants", methods=["GET", "POST"])
def study_participants(name: str) -> ResponseReturnValue:
    def change(how: Callable[[str, int, str], None]) -> None:
        how(name, whole_number("id"), typed("reason"))

    found = study_or_404(name)
    act(
        {
            "exclude": (
                partial(change, exclusions.exclude),
                "Excluded. The data stay, marked with your reason.",
            ),
            "include": (partial(change, exclusions.include), "Included again."),
        }
    )
    counts = people.counts(found)
    only = request.args["only"] if request.args.get("only") in counts else ""
    before = min(max(request.args.get("before", 0, int), 0), 2**31 - 1)
    return page(
        "participants",
        study=found,
        counts=counts,
        flags=FLAGS,
        only=only,
        trials=people.first_trials(found, only, request.args.get("find", "").strip(), before),
        full_page=people.PAGE,
    )
