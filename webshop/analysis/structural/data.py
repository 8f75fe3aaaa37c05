"""The complete rows of a model's columns, as numbers, or the reason why they will not do."""

import numpy as np
import pandas as pd

from webshop.analysis.structural.arrays import Array, dependent
from webshop.analysis.structural.parameters import Parameters
from webshop.designs.notation import ModelError

MAX_CATEGORIES = 20


def complete_rows(table: pd.DataFrame, model: Parameters) -> Array:
    """Rows by `model.observed`. Ordinal variables are coded 0, 1, ... without gaps."""
    names = model.observed
    if unknown := [name for name in names if name not in table.columns]:
        raise ModelError(f"The data have no variable called {', '.join(unknown)}.")
    data = np.array([_numbers(table, name, name in model.ordinal) for name in names])
    data = data[:, ~np.isnan(data).any(axis=0)]
    if data.shape[1] <= len(names):
        raise ModelError(
            f"There are too few complete rows: {data.shape[1]}, for {len(names)} variables."
        )
    for name, values in zip(names, data, strict=True):
        if name in model.ordinal:
            values[:] = pd.factorize(values, sort=True)[0]
            if values.max() >= MAX_CATEGORIES:
                raise ModelError(
                    f"'{name}' has {values.max() + 1:.0f} categories, and an ordered variable "
                    f"may have {MAX_CATEGORIES}. Treat it as continuous."
                )
        if np.ptp(values) <= 1e-13 * np.abs(values).max():
            what = "has only one category" if name in model.ordinal else "is constant"
            raise ModelError(f"'{name}' {what}: it has the same value in every complete row.")
        if not 1e-30 < np.ptp(values) < 1e30:
            raise ModelError(f"The values of '{name}' are too large or too small. Rescale them.")
    if collinear := dependent(np.atleast_2d(np.cov(data)), names):
        raise ModelError(
            f"These variables are collinear: {', '.join(collinear)}. "
            "One follows exactly from the rest, so leave one out."
        )
    return data.T


def _numbers(table: pd.DataFrame, name: str, ordinal: bool) -> Array:
    column = table[name]
    if column.ndim > 1:
        raise ModelError(f"The data have more than one column called '{name}'.")
    if ordinal and isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        column = column.cat.codes.where(column.notna())
    if column.dtype.kind in "mMc":
        raise ModelError(f"'{name}' holds {column.dtype} values, where plain numbers are needed.")
    if column.dtype.kind not in "biuf":
        given = column.astype(object)
        column = pd.to_numeric(given, errors="coerce")
        if len(text := given[given.notna() & column.isna()]):
            raise ModelError(f"'{name}' holds text, such as '{text.iloc[0]}', instead of numbers.")
    values: Array = column.to_numpy(dtype=float, na_value=np.nan)
    if np.isinf(values).any():
        raise ModelError(f"'{name}' holds infinite values.")
    if len(values) and np.isnan(values).all():
        raise ModelError(f"There are too few complete rows: '{name}' is missing in every row.")
    return values
