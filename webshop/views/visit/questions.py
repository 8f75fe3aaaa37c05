"""The intake's questions: all on one form, or adaptively one at a time."""

from flask import abort
from flask.typing import ResponseReturnValue

from webshop.designs.steps import Questions
from webshop.journey.answer import answer_one, answer_questions, step_back
from webshop.language import _
from webshop.models.participants import Trial
from webshop.views.forms import Form
from webshop.views.whereabouts import onward

ANSWERS = {"yes": True, "no": False, "na": None}


def questions_page(trial: Trial, step: Questions) -> ResponseReturnValue:
    if step.adaptive:
        return _one_question_page(trial, step)
    form, catalogue = Form(), trial.catalogue
    measures = [catalogue.by_id[measure] for measure in trial.questions]
    problems = {
        measure.id: _("Answer question %(number)s: %(text)s", number=n, text=measure.question)
        for n, measure in enumerate(measures, 1)
    }
    answers = form.one_each("answer", problems, ANSWERS)
    if form.valid:
        answer_questions(trial, step, answers)
        return onward(trial)
    return form.page(
        "household/questions.html",
        trial=trial,
        step=step,
        measures=measures,
    )


def _one_question_page(trial: Trial, step: Questions) -> ResponseReturnValue:
    """The form names its question, so that sending it twice cannot answer the next one."""
    form = Form()
    if not form.posted:
        measure = trial.catalogue.by_id[trial.questions[-1]]
        return form.page("household/one_question.html", trial=trial, step=step, measure=measure)
    asked, pressed = form.values.get("measure", ""), form.values.get("answer")
    if asked not in trial.catalogue.by_id:
        abort(400)
    if pressed == "back":
        step_back(trial, asked)
    elif pressed == "unsure":
        answer_one(trial, asked, None, unsure=True)
    elif pressed in ANSWERS:
        answer_one(trial, asked, ANSWERS[pressed])
    else:
        abort(400)
    return onward(trial)
