"""The table of estimates, raw and standardised, with lavaan's rows and columns."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.quantities import Quantity, constant, evaluate
from webshop.analysis.structural.solution import Solution
from webshop.analysis.structural.structure import Implied, Structure
from webshop.designs.notation import Definition, Term

Row = tuple[Term, Quantity]


def estimates(
    structure: Structure, solution: Solution, definitions: Sequence[Definition], means: Array
) -> pd.DataFrame:
    model, size = structure.model, len(solution.vcov)
    implied = structure.implied(solution.theta, solution.given)
    rows = list(zip(model.terms, _quantities(implied.values, implied.chain, size), strict=True))
    for (i, a), (j, b) in combinations_with_replacement(enumerate(model.covariates), 2):
        rows.append((Term(a, "~~", b), constant(solution.given[i, j], size)))
    if model.ordinal:
        rows += _locations(structure, implied, solution, means)

    every = np.arange(len(model.variables))
    variances = _quantities(np.diag(implied.covariance), implied.derivatives(every, every), size)
    sd = {name: each.sqrt() for name, each in zip(model.variables, variances, strict=True)}
    ones = dict.fromkeys(model.covariates, constant(1, size))
    left = {t.lhs: each.abs().sqrt() for t, each in rows if (t.op, t.rhs) == ("~~", t.lhs)}
    columns = {
        "est": [each for _, each in rows],
        "std.all": [_standardised(*row, sd, left) for row in rows],
        "std.nox": [_standardised(*row, sd | ones, left | ones) for row in rows],
    }
    terms = [term for term, _ in rows]
    names = terms + [Term(each.name, ":=", each.text, each.name) for each in definitions]
    table = {key: [getattr(term, key) for term in names] for key in ("lhs", "op", "rhs", "label")}
    numbers = {}
    for name, column in columns.items():
        known = {term.label: each for term, each in reversed(list(zip(terms, column, strict=True)))}
        for definition in definitions:
            known[definition.name] = evaluate(definition.formula, known, size)
            column.append(known[definition.name])
        gradients = np.array([each.gradient for each in column])
        numbers[name] = np.array([each.value for each in column])
        se = np.sqrt(np.maximum((gradients @ solution.vcov * gradients).sum(axis=1), 0))
        numbers[f"se.{name}"] = np.where(se < 1e-12 * np.abs(numbers[name]), 0, se)
    est, se = numbers.pop("est"), numbers.pop("se.est")
    se[structure.derived] = 0  # as lavaan, since these are not parameters
    z, margin = np.where(se > 0, est / se, np.nan), ndtri(0.975) * se
    tests = {"est": est, "se": se, "z": z, "pvalue": 2 * ndtr(-np.abs(z))}
    interval = {"ci.lower": est - margin, "ci.upper": est + margin}
    standard = {key: numbers[key] for key in ("std.all", "std.nox", "se.std.all", "se.std.nox")}
    return pd.DataFrame({**table, **tests, **interval, **standard})


def _quantities(values: Array, jacobian: Array, size: int) -> list[Quantity]:
    padded = np.pad(jacobian, ((0, 0), (0, size - jacobian.shape[1])))
    return [Quantity(*each) for each in zip(values, padded, strict=True)]


def _standardised(
    term: Term, raw: Quantity, sd: dict[str, Quantity], residual_sd: dict[str, Quantity]
) -> Quantity:
    if term.op == "~*~":
        return raw
    if term.op in ("|", "~1"):
        return raw / sd[term.lhs]
    kind, to, source = term.place
    if kind == "~":
        return raw * sd[source] / sd[to]
    if to == source:
        return raw / (sd[to] * sd[to])
    if raw.value == 0 and not raw.gradient.any():
        return raw
    return raw / (residual_sd[to] * residual_sd[source])


def _locations(
    structure: Structure, implied: Implied, solution: Solution, means: Array
) -> Iterator[Row]:
    """The thresholds and intercepts that reproduce the sample's, and lavaan's fixed rows."""
    model, owners, size = structure.model, solution.owners, len(solution.vcov)
    is_mean = np.array([model.responses[owner] not in model.ordinal for owner in owners])
    continuous = owners[is_mean]
    undo = np.linalg.inv(implied.total[np.ix_(continuous, continuous)])
    intercepts = np.zeros(len(model.variables))
    intercepts[continuous] = undo @ solution.locations[is_mean]
    moved = structure.effects(implied, intercepts[:, None])[owners, 0]
    jacobian = np.hstack([np.where(is_mean[:, None], -moved, moved), np.eye(len(owners))])
    both = np.column_stack([solution.locations, jacobian])
    both[is_mean] = undo @ both[is_mean]
    # A continuous cause shifts an ordinal variable's mean, and its thresholds with it.
    both[~is_mean] += implied.total[np.ix_(owners[~is_mean], continuous)] @ both[is_mean]
    found = _quantities(both[:, 0], both[:, 1:], size)

    for name in model.ordinal:
        for number, row in enumerate(np.flatnonzero(owners == model.responses.index(name)), 1):
            yield Term(name, "|", f"t{number}"), found[row]
    for name in model.ordinal:
        yield Term(name, "~*~", name), constant(1, size)
    level = {model.responses[owners[row]]: found[row] for row in np.flatnonzero(is_mean)}
    level |= {name: constant(x, size) for name, x in zip(model.covariates, means, strict=True)}
    for name in model.variables:
        yield Term(name, "~1", ""), level.get(name, constant(0, size))
