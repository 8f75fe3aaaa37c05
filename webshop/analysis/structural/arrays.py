"""What the other files share about arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def correlations(covariance: Array) -> Array:
    sd = np.sqrt(np.abs(np.diag(covariance)))
    sd = np.where(sd > 0, sd, 1)
    return np.asarray(covariance / np.outer(sd, sd))


def dependent(matrix: Array, names: Sequence[str], tolerance: float = 1e-10) -> list[str]:
    """The names of the rows that keep a symmetric matrix from being positive definite."""
    values, vectors = np.linalg.eigh(correlations(matrix))
    share = (vectors[:, values < tolerance] ** 2).sum(axis=1)
    return [name for name, each in zip(names, share, strict=True) if each > 0.001 * share.max()]
