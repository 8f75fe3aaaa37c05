"""Seeing a study as a household would, and the pack for the ethics board."""

from flask import abort, redirect, url_for
from flask.typing import ResponseReturnValue

from webshop.errors import UserError
from webshop.journey.follow_up import follow_up_without_mail
from webshop.mail.samples import Sample, sample_mails
from webshop.models.participants import Trial
from webshop.models.studies import Study, study_named
from webshop.studies.previews import start_preview
from webshop.views.current import settings
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import act, page, standalone, study_or_404, typed
from webshop.views.whereabouts import own_trial


@desk.route("/studies/<word:name>/preview", methods=["GET", "POST"])
def study_preview(name: str) -> ResponseReturnValue:
    def started() -> str:
        if study.design.arms and not (typed("arm") or study.design.for_each_arm):
            raise UserError("Say which arm to preview.")
        return start_preview(name, typed("arm")).name

    def walk() -> ResponseReturnValue:
        return redirect(url_for("landing.study", name=started()), 303)

    def mail() -> ResponseReturnValue:
        preview = started()
        _mails(_previewed(preview)[1])  # makes the sample household now, so that looking need not
        return redirect(url_for(".preview_mail", preview=preview), 303)

    study = study_or_404(name)
    act({"walk": (walk, ""), "mail": (mail, "")})
    return page("preview", study=study)


@desk.get("/previews/<word:preview>")
def preview_mail(preview: str) -> ResponseReturnValue:
    hidden, trial = _previewed(preview)
    return page(
        "preview_mail",
        study=study_or_404(hidden.preview_of or ""),
        preview=preview,
        mails=_mails(trial),
        trial=trial,
        follow_up=follow_up_without_mail(trial) if trial.arm else None,
    )


@desk.get("/previews/<word:preview>/<word:kind>")
def preview_one_mail(preview: str, kind: str) -> ResponseReturnValue:
    return standalone((_mails(_previewed(preview)[1]).get(kind) or abort(404)).html)


@desk.get("/studies/<word:name>/ethics")
def study_ethics(name: str) -> ResponseReturnValue:
    from webshop.ethics import ethics_pack

    return standalone(ethics_pack(study_or_404(name), settings()))


def _previewed(name: str) -> tuple[Study, Trial]:
    """The researcher's own walk once it has reached the shop, or else a simulated one."""
    from webshop.simulation.sample import sample_household

    preview = study_named(name)
    if not (preview and preview.preview_of):
        abort(404)
    own = own_trial(name)
    return preview, own if own and own.has_list else sample_household(preview)


def _mails(trial: Trial) -> dict[str, Sample]:
    return sample_mails(trial, follow_up_without_mail(trial), settings())
