"""A study's results."""

from flask.typing import ResponseReturnValue

from webshop.analysis.report.variables import dummies, products
from webshop.jobs.tasks import Analyse
from webshop.studies.structural_model import check_for_study, model_warning
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, study_or_404, typed


@desk.route("/studies/<word:name>/results", methods=["GET", "POST"])
def study_results(name: str) -> ResponseReturnValue:
    def analyse() -> ResponseReturnValue:
        model = typed("model").replace("\r\n", "\n")
        if model and model != study.design.analysis.model:
            check_for_study(model, study)
        return begin(Analyse(name, model))

    study = study_or_404(name)
    act({"analyse": (analyse, "")})
    names = {"dummies": dummies(study.design), "products": products(study.design)}
    return page("results", study=study, model_warning=model_warning(study), **names)
