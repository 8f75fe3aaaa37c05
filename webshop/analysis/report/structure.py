"""The design's structural model, fitted to one row for each household."""

import pandas as pd

from webshop.analysis.report import thresholds
from webshop.analysis.report.jackknife import jackknifed
from webshop.analysis.report.members import first_members
from webshop.analysis.report.model_names import check_model
from webshop.analysis.report.no_result import NoResult
from webshop.analysis.report.sample import first_shops
from webshop.analysis.report.variables import dummies, products, reversed_items
from webshop.analysis.structural.fitting import Fit, sem
from webshop.designs.notation import parse_model
from webshop.designs.schema import Design


def model_table(rows: pd.DataFrame, design: Design) -> pd.DataFrame:
    """With reversed statements turned round, and the arms and their products as variables."""
    rows = first_members(first_shops(rows), design)
    turned = {item: top - rows[item].astype(float) for item, top in reversed_items(design).items()}
    arms = {name: rows["arm"].map(coding).astype(float) for name, coding in dummies(design).items()}
    moderated = {
        name: arms[each.group] * _centred(rows[f"{each.scale}_score"].astype(float))
        for name, each in products(design).items()
    }
    made = pd.DataFrame(turned | arms | moderated, rows.index)
    return pd.concat([rows.drop(columns=list(made), errors="ignore"), made], axis=1)


def _centred(scores: pd.Series) -> pd.Series:
    return scores - scores.mean()


def fit_model(model: str, table: pd.DataFrame, design: Design, *, jackknife: bool = True) -> Fit:
    """Statements are ordinal. An improper solution counts as no result."""
    if not model:
        raise NoResult("No structural model was given.")
    check_model(model, design, list(table))
    observed = list(parse_model(model).observed)
    complete = table[observed].dropna().infer_objects()
    if len(complete) < thresholds.FOR_A_MODEL:
        raise NoResult("Too few people have all of the model's variables.")
    items = [item for scale in design.scales for item in scale.items if item in observed]
    fit = sem(model, complete, ordered=items)
    if fit.warnings:
        raise NoResult(" ".join(fit.warnings))
    if jackknife and fit.estimator == "WLSMV" and fit.n <= thresholds.JACKKNIFE_UP_TO:
        return jackknifed(fit, complete, lambda part: sem(model, part, ordered=items))
    return fit
