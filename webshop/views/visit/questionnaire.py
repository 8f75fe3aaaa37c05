"""The steps that a researcher writes: questionnaires, and pages to read."""

from flask.typing import ResponseReturnValue

from webshop.designs.questionnaires import (
    MAX_TEXT,
    AttentionCheck,
    ChoiceField,
    NumberField,
    Questionnaire,
    TextField,
)
from webshop.designs.steps import Information
from webshop.journey.questionnaire import answer_questionnaire
from webshop.journey.steps import read_information
from webshop.language import _, say
from webshop.models.participants import Trial
from webshop.views.forms import Form
from webshop.views.whereabouts import onward


def information_page(trial: Trial, step: Information) -> ResponseReturnValue:
    form = Form()
    if form.posted:
        read_information(trial, step)
        return onward(trial)
    return form.page("household/information.html", trial=trial, step=step)


def questionnaire_page(trial: Trial, step: Questionnaire) -> ResponseReturnValue:
    form = Form()
    if form.posted:
        given = _read(form, step)
        if form.valid:
            ratings = {item: int(given[f"item-{item}"]) for item in step.items}
            names = (field.name for field in step.fields)
            fields = {name: given[f"field-{name}"] for name in names if given[f"field-{name}"]}
            answer_questionnaire(trial, step, ratings, fields)
            return onward(trial)
    return form.page(
        "household/questionnaire.html", trial=trial, step=step, numbers=numbers, max_text=MAX_TEXT
    )


def numbers(count: int) -> dict[str, str]:
    return {str(n): str(n) for n in range(1, count + 1)}


def _read(form: Form, step: Questionnaire) -> dict[str, str]:
    given = {
        name: form.one_of(
            name, numbers(scale.points), _("Choose a number for: %(text)s", text=say(text))
        )
        or ""
        for name, text, scale in step.rated
    }
    for field in step.fields:
        if not isinstance(field, AttentionCheck):
            given[f"field-{field.name}"] = _read_field(form, field)
    return given


def _read_field(form: Form, field: ChoiceField | NumberField | TextField) -> str:
    name, question = f"field-{field.name}", say(field.text)
    missing = _("Answer: %(question)s", question=question)
    if not form.values.get(name, "").strip():
        form.require(not field.required, name, missing)
        return ""
    if isinstance(field, ChoiceField):
        return form.one_of(name, numbers(len(field.options)), missing) or ""
    if isinstance(field, NumberField):
        value = form.amount(name, question, (field.low, field.high))
        return "" if value is None else repr(value)
    text = form.free_text(name)
    form.require(text or not field.required, name, missing)
    return text
