"""All of a report's numbers."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from threadpoolctl import threadpool_limits

from webshop.analysis.report.attrition import Attrition, attrition
from webshop.analysis.report.behaviour import Summary, behaviour
from webshop.analysis.report.by_arm import Finding, compare_outcomes
from webshop.analysis.report.described import asks_since
from webshop.analysis.report.fading import Fading, fading
from webshop.analysis.report.fallbacks import Fallback, fallbacks
from webshop.analysis.report.follow_up import CarriedOut, carried_out
from webshop.analysis.report.implementation import Implementation, implementation
from webshop.analysis.report.members import first_members
from webshop.analysis.report.moderation import Moderation, moderations
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.order import Order, order_effect
from webshop.analysis.report.outcomes import has_follow_up
from webshop.analysis.report.refit import Refit, refit
from webshop.analysis.report.reliability import Reliability, reliability
from webshop.analysis.report.sample import Tables, assigned, first_shops, included
from webshop.analysis.report.structure import fit_model, model_table
from webshop.analysis.structural.fitting import Fit
from webshop.designs.schema import Design


@dataclass(frozen=True)
class WithExcluded:
    findings: list[Finding]
    carried_out: CarriedOut | NoResult
    implementation: Implementation | NoResult


@dataclass(frozen=True)
class Results:
    """None for what the design does not have, and NoResult for what its data cannot give."""

    attrition: Attrition
    findings: list[Finding]
    order: Order | NoResult | None
    moderations: dict[str, Moderation | NoResult]
    behaviour: dict[str, dict[str, Summary]]
    fading: Fading | NoResult | None
    spaces: dict[str, int]  # households, by where their latent space came from
    fallbacks: dict[str, Fallback]
    with_excluded: WithExcluded | None
    carried_out: CarriedOut | NoResult | None
    implementation: Implementation | NoResult | None
    refit: Refit | NoResult | None
    reliability: Reliability | None
    model: Fit | NoResult


@threadpool_limits.wrap(limits=1)  # type: ignore[untyped-decorator]  # the products are small
def analyse(tables: Tables, design: Design, model: str) -> Results:
    everyone = assigned(tables, design)
    rows, followed_up = included(everyone), has_follow_up(design)
    table, firsts = model_table(rows, design), first_members(rows, design)
    return Results(
        attrition(tables, everyone, design),
        compare_outcomes(rows, design),
        attempt(order_effect, rows, design) if design.assignment.within_subjects else None,
        moderations(rows, design),
        behaviour(rows, design),
        attempt(fading, firsts, tables.ratings) if asks_since(design) else None,
        dict(Counter(first_shops(firsts).get("space_source", ()))),
        fallbacks(firsts, design),
        _with_excluded(everyone, tables, design) if len(everyone) > len(rows) else None,
        attempt(carried_out, rows, design) if followed_up else None,
        attempt(implementation, rows, tables.choices, design) if followed_up else None,
        attempt(refit, tables, rows, design) if design.arms else None,
        reliability(table, design) if design.scales else None,
        attempt(fit_model, model, table, design),
    )


def _with_excluded(everyone: pd.DataFrame, tables: Tables, design: Design) -> WithExcluded:
    return WithExcluded(
        compare_outcomes(everyone, design),
        attempt(carried_out, everyone, design),
        attempt(implementation, everyone, tables.choices, design),
    )
