"""The R script that reruns a report from the CSV export."""

import json

from webshop.analysis.pages import report_templates
from webshop.analysis.report import thresholds
from webshop.analysis.report.described import ALL_ARMS, TIMES, asks_since, described
from webshop.analysis.report.members import unit_of
from webshop.analysis.report.outcomes import FOLLOWED_UP, has_follow_up, outcomes_of
from webshop.analysis.report.terms import terms_of
from webshop.analysis.report.variables import (
    dummies,
    measurement_model,
    moderators,
    products,
    reversed_items,
)
from webshop.designs.schema import Design


def r_script(name: str, design: Design, *, simulated: bool) -> str:
    templates = report_templates()
    templates.filters["r"] = _literal
    return templates.get_template("reports/analysis.R").render(
        name=name,
        design=design,
        simulated=simulated,
        outcomes=outcomes_of(design),
        follow_up_outcomes=[each.column for each in FOLLOWED_UP],
        followed_up=has_follow_up(design),
        terms=terms_of(design),
        dummies=dummies(design),
        moderators=moderators(design),
        products=products(design),
        described=described(design),
        unit=unit_of(design),
        all_arms=ALL_ARMS,
        asks_since=asks_since(design),
        times=list(TIMES.values()),
        reversed_items=reversed_items(design),
        measurement=measurement_model(design),
        limits=thresholds,
    )


def _literal(value: object) -> str:
    """In ASCII, which R reads alike in every locale."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return json.dumps(value.replace("×", "x").replace("−", "-").replace("\0", ""))
    if isinstance(value, list | tuple):
        return f"c({', '.join(map(_literal, value))})"
    return "NULL" if value is None else repr(value)
