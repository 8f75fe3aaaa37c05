"""A study's results."""

from flask.typing import ResponseReturnValue

from webshop.analysis.report.variables import dummies
from webshop.designs.notation import parse_model
from webshop.jobs.tasks import Analyse
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, study_or_404, typed


@desk.route("/studies/<word:name>/results", methods=["GET", "POST"])
def study_results(name: str) -> ResponseReturnValue:
    def analyse() -> ResponseReturnValue:
        if model := typed("model"):
            parse_model(model)
        return begin(Analyse(name, model))

    study = study_or_404(name)
    act({"analyse": (analyse, "")})
    return page("results", study=study, dummies=dummies(study.design))
