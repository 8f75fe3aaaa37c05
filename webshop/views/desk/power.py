"""Planning a study's size."""

from flask.typing import ResponseReturnValue
from msgspec.structs import astuple

from webshop.analysis.report.terms import terms_of
from webshop.jobs.tasks import PlanSize
from webshop.simulation.planning.question import example_effect, read_question, testable
from webshop.views.desk.data import assumption_fields, typed_assumptions
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, study_or_404, typed


@desk.route("/studies/<word:name>/power", methods=["GET", "POST"])
def study_power(name: str) -> ResponseReturnValue:
    def plan() -> ResponseReturnValue:
        question = read_question(design, typed_assumptions(design), typed("tested"), typed("term"))
        return begin(PlanSize(name, question))

    study = study_or_404(name)
    design = study.design
    act({"plan": (plan, "")})
    terms = [term.name for term in terms_of(design)]
    example = astuple(example_effect(design)) if terms else None
    fields = assumption_fields(study)
    return page(
        "power", study=study, terms=terms, testable=testable(design), example=example, **fields
    )
