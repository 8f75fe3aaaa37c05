"""Editing a design in a form, and taking it in and out as TOML."""

from flask import abort, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from webshop.designs import design_toml, read_design, ready_made_steps
from webshop.designs.sheets.writing import Form, spreadsheet
from webshop.errors import UserError
from webshop.models.studies import Study
from webshop.studies.lifecycle import STILL_EDITABLE, change_design
from webshop.studies.questionnaires import load_questionnaire
from webshop.studies.structural_model import model_warning
from webshop.views.desk.design_form import DesignForm
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import act, download, page, study_or_404, typed, uploaded
from webshop.views.forms import ticked


@desk.route("/studies/<word:name>/design", methods=["GET", "POST"])
def study_design(name: str) -> ResponseReturnValue:
    def take_file() -> None:
        with uploaded() as path:
            change_design(name, read_design(path))

    def take_questionnaire() -> None:
        with uploaded("questionnaire") as path:
            for note in load_questionnaire(name, typed("step"), path):
                flash(note)

    study = study_or_404(name)
    editable = None if study.state == "draft" else {f"recruiting.{key}" for key in STILL_EDITABLE}
    form, fingerprint, unsaved = DesignForm(study.design, editable), study.fingerprint, False
    if "action" in request.form:
        act(
            {
                "import": (take_file, "The file has replaced the design."),
                "load": (take_questionnaire, ""),
            }
        )
    elif request.method == "POST":
        if ticked("as_draft"):  # if it has been frozen since, saving will say so
            form.editable = None
        form.read(request.form)
        form.change(typed("change"))
        fingerprint = typed("fingerprint")
        unsaved = True
        if not typed("change"):  # only Save saves, so that a slip is undone by leaving the page
            if _save(study, form, fingerprint):
                flash("The design is saved.")
                return redirect(url_for(".study_design", name=name), 303)
            fingerprint = fingerprint if form.problems else study.fingerprint
    return page(
        "design",
        study=study,
        form=form,
        fingerprint=fingerprint,
        model_warning=model_warning(study) if study.state == "draft" else None,
        unsaved=unsaved,
        ready_made=ready_made_steps(),
    )


def _save(study: Study, form: DesignForm, fingerprint: str) -> bool:
    try:
        if not (design := form.checked()):
            raise UserError("The design is not saved yet.")
        change_design(study.name, design, replacing=fingerprint)
    except UserError as error:
        g.refusal = str(error)
    return "refusal" not in g


@desk.get("/studies/<word:name>/design.toml")
def study_toml(name: str) -> ResponseReturnValue:
    return download(design_toml(study_or_404(name).design), f"{name}.toml")


@desk.get("/studies/<word:name>/questionnaires/<word:step_name>.<any(xlsx, csv):form>")
def questionnaire_file(name: str, step_name: str, form: Form) -> ResponseReturnValue:
    design = study_or_404(name).design
    step = next((each for each in design.questionnaires if each.name == step_name), None)
    content = spreadsheet(step or abort(404), design.languages, form)
    return download(content, f"{name}-{step_name}.{form}")
