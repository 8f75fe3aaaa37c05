"""A model's parameters: those that it states, and those that `lavaan::sem` adds by default."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations

from webshop.designs.notation import Model, ModelError, Term


@dataclass(frozen=True)
class Parameters:
    responses: tuple[str, ...]  # the observed variables that the model explains
    covariates: tuple[str, ...]  # those that it takes as given
    latent: tuple[str, ...]
    ordinal: tuple[str, ...]
    terms: tuple[Term, ...]

    @property
    def observed(self) -> tuple[str, ...]:
        return self.responses + self.covariates

    @property
    def variables(self) -> tuple[str, ...]:
        return self.observed + self.latent

    def is_derived(self, term: Term) -> bool:
        """An ordinal variable's residual variance is what brings its total to 1."""
        return term.lhs == term.rhs and term.lhs in self.ordinal


def parameters(model: Model, ordered: Collection[str]) -> Parameters:
    def names(op: str, side: str) -> list[str]:
        return [getattr(term, side) for term in model.terms if term.op == op]

    indicators, outcomes, predictors = names("=~", "rhs"), names("~", "lhs"), names("~", "rhs")
    explained = {*indicators, *outcomes}
    modelled = {*explained, *names("~~", "lhs"), *names("~~", "rhs")}
    responses = tuple(name for name in model.observed if name in modelled)
    covariates = tuple(name for name in model.observed if name not in modelled)
    ordinal = tuple(name for name in responses if name in ordered)
    if not responses:
        raise ModelError("The model explains no observed variable.")

    loadings = [term for term in model.terms if term.op == "=~"]
    markers = {term.lhs: term for term in reversed(loadings)}.values()
    order = (model.latent + model.observed).index
    terms = []
    for term in model.terms:
        if term in markers and term.fixed is None and not term.freed:
            term = replace(term, fixed=1.0)
        if term.op == "~~" and order(term.lhs) > order(term.rhs):
            term = replace(term, lhs=term.rhs, rhs=term.lhs)
        if term.lhs == term.rhs and term.lhs in ordinal and term != Term(term.lhs, "~~", term.lhs):
            raise ModelError(
                f"The variance of '{term.lhs}' cannot be fixed, freed or labelled: "
                "for an ordered variable it follows from the rest of the model."
            )
        terms.append(term)

    sizes, uses = Counter(names("=~", "lhs")), Counter(indicators)
    alone = {term.rhs for term in loadings if sizes[term.lhs] == uses[term.rhs] == 1}
    exact = alone - {*model.latent, *ordinal}
    added = [
        Term(name, "~~", name, fixed=0.0 if name in exact else None)
        for name in responses + model.latent
    ]
    exogenous = [name for name in model.latent if name not in explained]
    last = [
        name
        for name in model.latent + responses
        if name in outcomes and name not in predictors and name not in indicators
    ]
    added += [Term(a, "~~", b) for group in (exogenous, last) for a, b in combinations(group, 2)]
    stated = {term.place for term in terms}
    terms += [term for term in added if term.place not in stated]
    return Parameters(responses, covariates, model.latent, ordinal, _share_values(terms))


def _share_values(terms: list[Term]) -> tuple[Term, ...]:
    """To fix one parameter is to fix all that have its label."""
    values: dict[str, float] = {}
    for term in terms:
        if not term.label or term.fixed is None:
            continue
        if values.setdefault(term.label, term.fixed) != term.fixed:
            raise ModelError(f"The label '{term.label}' is fixed at two different values.")
    return tuple(replace(term, fixed=values.get(term.label, term.fixed)) for term in terms)
