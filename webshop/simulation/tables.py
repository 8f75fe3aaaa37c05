"""A simulated study as the tables that its report would read, with no database."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from webshop.analysis.report.sample import Tables
from webshop.exports.cases import Case
from webshop.exports.columns import Column, Table
from webshop.exports.participants import trial_tables
from webshop.exports.records import long_tables
from webshop.simulation.respondent import Population
from webshop.simulation.unstored import UnstoredStudy


def simulated_tables(population: Population) -> Tables:
    """The first round of what `wattnext simulate` would store with these assumptions."""
    study, households = UnstoredStudy(population), population.assumptions.households
    cases = [case for number in range(1, households + 1) for case in study.household(number)]
    return tables_of(cases, study)


def tables_of(cases: list[Case], study: UnstoredStudy, only: Collection[str] = ()) -> Tables:
    """`only` saves time: just those columns, and no answers, choices or ratings."""

    def frame(table: Table) -> pd.DataFrame:
        if only and table.record_columns:
            return pd.DataFrame()
        if only:
            kept: list[Column] = [each for each in table.case_columns if each.name in only]
            table = replace(table, case_columns=kept)
        rows = [
            [int(cell) if isinstance(cell, bool) else cell for cell in row]
            for case in cases
            for row in table.rows(case)
        ]
        return pd.DataFrame(rows, columns=[column.name for column in table.columns])

    design, homes = study.population.design, study.population.stock.catalogue.homes
    every = [*trial_tables(design, [homes]), *long_tables(design)]
    named = {table.name: table for table in every}
    return Tables.of(named, lambda name: frame(named[name]))
