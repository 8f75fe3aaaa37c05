"""A fitted model as its report shows it: paths, defined effects, a diagram and a verdict."""

import re
from dataclasses import dataclass
from math import inf
from typing import Any

from webshop.analysis.report.by_arm import ALPHA
from webshop.analysis.report.estimates import Estimate
from webshop.analysis.report.numbers import bounded, number, stars
from webshop.analysis.report.path_diagram import Node, Path, path_diagram
from webshop.analysis.report.variables import TIMES, Coding, dummies, products
from webshop.analysis.structural.fitting import Fit
from webshop.designs.schema import Design

# The usual rules of thumb.
GOOD_CFI, GOOD_RMSEA, GOOD_SRMR = 0.95, 0.06, 0.08
NAMES = {"n_chosen": "number chosen", "n_implemented": "number carried out"}


@dataclass(frozen=True)
class Coefficient:
    kind: str  # lavaan's operator
    source: str
    target: str
    raw: Estimate
    standardised: Estimate
    of_an_arm: bool
    estimators_se: float | None  # where the jackknife's has replaced it

    @property
    def label(self) -> str:
        joint = {"~": " → ", "~~": " ↔ ", "=~": " → "}.get(self.kind)
        return f"{words(self.source)}{joint}{words(self.target)}" if joint else words(self.target)


def words(name: str) -> str:
    return NAMES.get(name, name.replace(TIMES, " × ").replace("_", " "))


def coefficients(fit: Fit, design: Design) -> list[Coefficient]:
    """Free paths and covariances, and defined effects.

    The outcome is in SDs throughout. So is the predictor, unless it is a 0/1 variable of the arms,
    or the product of one with a moderator: that stays in the moderator's points.
    """
    arms, rows = {*dummies(design), *products(design)}, fit.estimates.to_dict("records")
    of_arms = {row["label"] for row in rows if row["op"] == "~" and row["rhs"] in arms}
    for row in rows:
        if row["op"] == ":=" and of_arms & set(re.findall(r"[A-Za-z_.][\w.]*", row["rhs"])):
            of_arms.add(row["lhs"])

    def coefficient(row: dict[str, Any]) -> Coefficient:
        of_an_arm = row["lhs"] in of_arms if row["op"] == ":=" else row["rhs"] in arms
        scaled = "std.nox" if of_an_arm else "std.all"
        df = row.get("df", inf)
        standardised = Estimate.of(row[scaled], row[f"se.{scaled}"], df)
        raw = Estimate.of(row["est"], row["se"], df)
        ends = (row["lhs"], row["rhs"]) if row["op"] == "=~" else (row["rhs"], row["lhs"])
        return Coefficient(row["op"], *ends, raw, standardised, of_an_arm, row.get("se.wlsmv"))

    def is_shown(row: dict[str, Any]) -> bool:
        if row["op"] == "=~":  # a factor of factors
            return row["rhs"] in fit.latent
        return row["op"] in ("~", "~~", ":=") and row["lhs"] != row["rhs"] and row["se"] > 0

    return [coefficient(row) for row in rows if is_shown(row)]


def diagram(fit: Fit, shown: list[Coefficient], simulated: bool) -> str | None:
    """Covariances are drawn only where they are significant. The table has them all."""
    directed = [each for each in shown if each.kind in ("~", "=~")]
    names = dict.fromkeys([*(n for c in directed for n in (c.source, c.target)), *fit.latent])
    linked = [c for c in shown if c.kind == "~~" and c.source in names and c.target in names]
    paths = [
        Path(c.source, c.target, _on_arrow(c), c.raw.p < ALPHA, c.kind == "~~")
        for c in directed + [c for c in linked if c.raw.p < ALPHA]
    ]
    explained = {name: f"R² = {bounded(share)}" for name, share in fit.r2.items()}
    nodes = [Node(n, words(n), n in fit.latent, explained.get(n, "")) for n in names]
    return path_diagram(nodes, paths, "Simulated data" * simulated) if paths else None


def _on_arrow(path: Coefficient) -> str:
    return number(path.standardised.value) + stars(path.raw.p)


def fit_indices(fit: Fit) -> dict[str, float]:
    """The scaled ones, where the estimator has those."""
    names = ("chisq", "df", "pvalue", "cfi", "tli", "rmsea", "rmsea.ci.lower", "rmsea.ci.upper")
    return {name: fit.fit.get(f"{name}.scaled", fit.fit[name]) for name in (*names, "srmr")}


def about_fit(fit: Fit) -> str:
    indices = fit_indices(fit)
    if not indices["df"]:
        return "The model has no degrees of freedom, so its fit cannot be tested."
    rules = {
        f"CFI ≥ {bounded(GOOD_CFI)}": indices["cfi"] >= GOOD_CFI,
        f"RMSEA ≤ {bounded(GOOD_RMSEA)}": indices["rmsea"] <= GOOD_RMSEA,
        f"SRMR ≤ {bounded(GOOD_SRMR)}": indices["srmr"] <= GOOD_SRMR,
    }
    if missed := [name for name, met in rules.items() if not met]:
        return f"The model misses the usual rule of thumb of {' and '.join(missed)}."
    tested = ", although the exact test rejects it" if indices["pvalue"] < ALPHA else ""
    return f"The model meets the usual rules of thumb for fit ({', '.join(rules)}){tested}."


def about_paths(shown: list[Coefficient], design: Design) -> str:
    paths = [each for each in shown if each.kind == "~"]
    said = [
        _about_path(path, [each.source for each in paths if each.target == path.target], design)
        for path in paths
        if path.raw.p < ALPHA
    ]
    if unclear := [path.label for path in paths if path.raw.p >= ALPHA]:
        said.append(f"Not clearly different from zero: {'; '.join(unclear)}.")
    return " ".join(said)


def _about_path(path: Coefficient, predictors: list[str], design: Design) -> str:
    """What a path of the arms means depends on which others predict the same outcome."""
    source, target, up = words(path.source), words(path.target), path.raw.value > 0
    arms, moderated, higher = dummies(design), products(design), "higher" if up else "lower"
    beside = [moderated[name] for name in predictors if name in moderated]
    if own := moderated.get(path.source):
        rest = _rest(own.coding, [each.coding for each in beside if each.scale == own.scale], arms)
        return (
            f"The higher the {words(own.scale)}, the more “{words(own.group)}” "
            f"{'raised' if up else 'lowered'} {target}, compared with {rest}."
        )
    if path.of_an_arm and TIMES in path.source:
        both = source.replace(" × ", " and ")
        return f"The effects of {both} on {target} depended on each other."
    if path.source in arms:
        rest = _rest(arms[path.source], [arms[name] for name in predictors if name in arms], arms)
        scales = [words(each.scale) for each in beside if each.group == path.source]
        opening = f"At average {' and '.join(scales)}" if scales else "On average"
        return f"{opening}, {target} was {higher} with “{source}” than with {rest}."
    if others := [each.coding for each in beside if path.source == f"{each.scale}_score"]:
        where = _named({arm: float(not any(o[arm] for o in others)) for arm in others[0]}, arms)
        return f"With {where}, higher {source} went with {higher} {target}."
    return f"Higher {source} went with {higher} {target}."


def _rest(own: Coding, beside: list[Coding], arms: dict[str, Coding]) -> str:
    """The arms that have neither this variable, nor one beside it that rules it out."""
    rivals = [own, *(each for each in beside if not any(own[a] and each[a] for a in own))]
    return _named({arm: float(not any(each[arm] for each in rivals)) for arm in own}, arms)


def _named(coding: Coding, arms: dict[str, Coding]) -> str:
    names = [name for name in arms if arms[name] == coding][:1] or filter(coding.get, coding)
    return " and ".join(f"“{words(name)}”" for name in names) or "the other arms"
