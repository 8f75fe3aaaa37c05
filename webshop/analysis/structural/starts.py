"""Starting values, from a weighted sum of its indicators as a stand-in for each factor."""

from collections.abc import Iterator

import numpy as np

from webshop.analysis.structural.arrays import Array, correlations
from webshop.analysis.structural.structure import Structure


class Starts:
    def __init__(self, structure: Structure, covariance: Array) -> None:
        """`covariance` is that of the observed variables."""
        self.structure = structure
        model, to, source = structure.model, structure.to, structure.source
        size, observed = len(model.variables), len(covariance)
        self.sd = np.r_[np.sqrt(np.diag(covariance)), np.ones(size - observed)]
        self.related = np.eye(size)
        self.related[:observed, :observed] = correlations(covariance)
        self.standard = np.zeros(len(to))  # each term's standardised value
        self.is_loading = np.array([term.op == "=~" for term in model.terms])
        self.markers: dict[int, float] = {}
        waiting = list(range(observed, size))
        while waiting:  # a factor comes after the factors that measure it
            ready = [f for f in waiting if not set(to[self._loadings(f)]) & set(waiting)]
            waiting.remove(factor := (ready or waiting)[0])
            self._measure(factor)

        unexplained = np.ones(size)
        for variable in set(to[structure.is_path]):
            rows = np.flatnonzero(structure.is_path & (to == variable))
            if len(rows) > 1 or not self.is_loading[rows[0]]:
                among = self.related[np.ix_(source[rows], source[rows])]
                self.standard[rows] = np.linalg.lstsq(among, self.related[variable, source[rows]])[
                    0
                ]
            unexplained[variable] -= self.standard[rows] @ self.related[variable, source[rows]]
        self.standard[to == source] = np.clip(unexplained, 0.2, 1)[to[to == source]]
        exogenous = ~np.isin([to, source], to[structure.is_path]).any(axis=0) & (to != source)
        self.standard[exogenous] = self.related[to, source][exogenous] / 2
        self.term_units = self.sd[to] * self.sd[source] ** np.where(structure.is_path, -1, 1)
        self.units = self._shared(self.term_units)

    def __iter__(self) -> Iterator[Array]:
        """The best guess first, and then others for when that one fails."""
        structure, values = self.structure, self.standard * self.term_units
        yield self._shared(values)
        # A weak marker may have given its factor the wrong sign, which no small step mends.
        for factor in sorted(self.markers, key=self.markers.__getitem__)[:3]:
            flipped = (structure.to == factor) != (structure.source == factor)
            yield self._shared(np.where(flipped, -values, values))
        variances = structure.to == structure.source
        for size in (1, 10):
            yield self._shared(
                np.where(variances, size * self.term_units, values * self.is_loading)
            )

    def anywhere(self) -> Array:
        """Values at which nothing is zero or equal by chance."""
        noise = np.random.default_rng(0).uniform(0.1, 0.3, len(self.standard))
        standard = np.where(self.is_loading, 0.5 + noise, noise)
        return self._shared(standard * self.term_units)

    def _shared(self, values: Array) -> Array:
        """Terms with one label start at a mean in which the smallest units count most."""
        weights = self.structure.free / self.term_units[:, None]
        return np.asarray(values @ weights / weights.sum(axis=0))

    def _loadings(self, factor: int) -> Array:
        return np.flatnonzero(self.is_loading & (self.structure.source == factor))

    def _measure(self, factor: int) -> None:
        structure, rows = self.structure, self._loadings(factor)
        items = structure.to[rows]
        among = self.related[np.ix_(items, items)]
        reduced, loadings = among.copy(), np.full(len(items), 0.8)
        for _ in range(5):  # principal axis factoring
            np.fill_diagonal(reduced, np.minimum(loadings**2, 0.9))
            values, vectors = np.linalg.eigh(reduced)
            loadings = vectors[:, -1] * np.sqrt(values[-1])
        fixed = structure.fixed[rows]
        marker = int((fixed != 0).argmax())
        loadings *= -1 if loadings[marker] * (fixed[marker] or 1) < 0 else 1
        weights = loadings / np.sqrt(max(loadings @ among @ loadings, 1e-6))
        self.related[factor] = self.related[:, factor] = 0.9 * weights @ self.related[items]
        self.related[factor, factor] = 1
        self.standard[rows] = loadings = np.clip(loadings, -0.95, 0.95)
        variance = structure.fixed[(structure.to == factor) & (structure.source == factor)][0]
        if fixed[marker]:
            self.markers[factor] = max(abs(loadings[marker]), 0.05)
            self.sd[factor] = self.markers[factor] * self.sd[items[marker]] / abs(fixed[marker])
        elif variance > 0:
            self.sd[factor] = np.sqrt(variance)
