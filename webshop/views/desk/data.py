"""A study's data: exporting them, and making simulated ones."""

import re
from functools import partial
from itertools import zip_longest
from math import isnan

from flask import abort, request
from flask.typing import ResponseReturnValue

from webshop.analysis.report.variables import products
from webshop.designs.schema import Design
from webshop.errors import UserError
from webshop.jobs.tasks import Export, Simulate
from webshop.models.studies import Study
from webshop.simulation import assumptions, effects
from webshop.simulation.fill import assumptions_of, discard_simulation
from webshop.simulation.respondent import has_tastes
from webshop.tables import number
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, study_or_404, typed

FORMATS = {
    "csv": ("CSV", "A file for each table, for R or Python, with the R script of the report."),
    "xlsx": ("Excel", "One workbook, with a sheet for each table."),
    "sav": ("SPSS", "A file for each table, with variable and value labels."),
}
NUMBERS = ("seed", "drop_out", "careless", "gives_address", "responds")


@desk.route("/studies/<word:name>/export", methods=["GET", "POST"])
def study_export(name: str) -> ResponseReturnValue:
    def export() -> ResponseReturnValue:
        return begin(Export(name, typed("format"))) if typed("format") in FORMATS else abort(400)

    study = study_or_404(name)
    act({"export": (export, "")})
    return page("export", study=study, formats=FORMATS)


@desk.route("/studies/<word:name>/simulate", methods=["GET", "POST"])
def study_simulate(name: str) -> ResponseReturnValue:
    study = study_or_404(name)
    act(
        {
            "simulate": (
                lambda: begin(Simulate(name, typed_assumptions(study.design, "households"))),
                "",
            ),
            "discard": (partial(discard_simulation, name), "The simulated households are gone."),
        }
    )
    return page("simulate", study=study, **assumption_fields(study))


def assumption_fields(study: Study) -> dict[str, object]:
    return {
        "assumed": assumptions_of(study) or assumptions.Assumptions(),
        "causes": effects.causes(study.design),
        "outcomes": effects.outcomes(study.design),
        "products": list(products(study.design)),
        "has_tastes": has_tastes(study.design),
    }


def _number(field: str) -> float:
    text = typed(field)
    value = number(text.removesuffix("%").strip())
    if (
        isnan(value)
        or re.search(r"[^\D0-9]", text)
        or (field == "households" and not text.isdigit())
    ):
        raise UserError(f"'{text}' is not a plain number.")
    return value / 100 if text.endswith("%") else value


def typed_assumptions(design: Design, *more: str) -> assumptions.Assumptions:
    names = [
        *more,
        *NUMBERS,
        *["consistency"] * (design.assignment.within_subjects or "together" in design.kinds),
    ]
    names += ["traits_matter"] * bool(design.traits)
    values: dict[str, object] = {name: _number(name) for name in names}
    rows = zip_longest(*map(request.form.getlist, ("who", "outcome", "size")), fillvalue="")
    written = [f"{who}:{outcome}={size}" for who, outcome, size in rows if size.strip()]
    return assumptions.read_assumptions(design, values, written)
