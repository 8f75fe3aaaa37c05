"""What a model implies at given parameter values, with derivatives.

In RAM form (McArdle and McDonald 1984): over all variables, v = A v + e and cov(e) = S, so that
cov(v) = T S T' with T = inv(I - A). Each term is one element of A or of S.
"""

from dataclasses import dataclass

import numpy as np

from webshop.analysis.structural.arrays import Array
from webshop.analysis.structural.parameters import Parameters


@dataclass(frozen=True)
class Implied:
    values: Array  # of the terms
    chain: Array  # their derivatives in the free parameters
    total: Array  # T
    residual: Array  # S
    covariance: Array
    # In term t the covariance has the derivative u v' + v u', with column t of each.
    u: Array
    v: Array

    def derivatives(self, rows: Array, columns: Array) -> Array:
        """Of these elements of the covariance, in the free parameters."""
        u, v = self.u, self.v
        return np.asarray((u[rows] * v[columns] + v[rows] * u[columns]) @ self.chain)


class Structure:
    def __init__(self, model: Parameters) -> None:
        self.model = model
        index, terms = model.variables.index, model.terms
        self.to = np.array([index(term.place[1]) for term in terms])
        self.source = np.array([index(term.place[2]) for term in terms])
        self.is_path = np.array([term.op != "~~" for term in terms])
        self.fixed = np.array([term.fixed or 0.0 for term in terms])
        self.derived = np.flatnonzero([model.is_derived(term) for term in terms])
        self.covariates = np.arange(len(model.responses), len(model.observed))
        free: dict[str, list[int]] = {}
        for row, term in enumerate(terms):
            if term.fixed is None and not model.is_derived(term):
                free.setdefault(term.label or str(term), []).append(row)
        self.names = [str(terms[rows[0]]) for rows in free.values()]
        self.free = np.zeros((len(terms), len(free)))
        for column, rows in enumerate(free.values()):
            self.free[rows, column] = 1

    def implied(self, theta: Array, given: Array | float = 0.0) -> Implied:
        """`given` is the covariates' covariance. Without it, all is conditional on them."""
        size, to, source, path = len(self.model.variables), self.to, self.source, self.is_path
        values, chain = self.fixed + self.free @ theta, self.free.copy()
        paths, residual = np.zeros((2, size, size))
        paths[to[path], source[path]] = values[path]
        residual[to[~path], source[~path]] = residual[source[~path], to[~path]] = values[~path]
        total = np.linalg.inv(np.eye(size) - paths)
        u, v = total[:, to], total[:, source] * np.where(to == source, 0.5, 1)
        if len(ordinal := to[self.derived]):
            # One ordinal variable may feed another, so their residuals are solved together.
            share = np.linalg.inv(total[np.ix_(ordinal, ordinal)] ** 2)
            explained = (total[ordinal] @ residual * total[ordinal]).sum(axis=1)
            values[self.derived] = residual[ordinal, ordinal] = share @ (1 - explained)
            conditional = np.where(path, (total @ residual @ total.T)[:, source], v)
            chain[self.derived] = -share @ (2 * u * conditional)[ordinal] @ self.free
        residual[np.ix_(self.covariates, self.covariates)] = given
        covariance = total @ residual @ total.T
        v = np.where(path, covariance[:, source], v)
        return Implied(values, chain, total, residual, covariance, u, v)

    def effects(self, implied: Implied, inputs: Array) -> Array:
        """The derivatives of T @ inputs in the free parameters: variables by inputs by those."""
        reach = (implied.total @ inputs)[self.source].T * self.is_path
        return np.asarray((implied.u[:, None] * reach) @ self.free)
