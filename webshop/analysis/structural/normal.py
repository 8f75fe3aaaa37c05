"""The normal distribution in one and two dimensions, over arrays."""

import numpy as np
from scipy.special import ndtr, owens_t

from webshop.analysis.structural.arrays import Array

# Gauss-Legendre rules that reach double precision below each correlation (Genz 2004).
RULES = {
    limit: np.polynomial.legendre.leggauss(nodes)
    for limit, nodes in ((0.3, 6), (0.75, 12), (0.925, 20))
}


def density(z: Array) -> Array:
    return np.asarray(np.exp(-z * z / 2) / np.sqrt(2 * np.pi))


def between(lower: Array, upper: Array) -> Array:
    """From the nearer tail, where the difference keeps its digits."""
    sign = np.where(lower > 0, -1, 1)
    return np.asarray(sign * (ndtr(sign * upper) - ndtr(sign * lower)))


def excess(h: Array, k: Array, rho: float) -> Array:
    """P(X < h, Y < k) at correlation rho, less what it is under independence."""
    for limit, (nodes, weights) in RULES.items():
        if abs(rho) < limit:
            angle = np.arcsin(rho)
            product, square = h * k, (h * h + k * k) / 2
            total = np.zeros_like(product)
            for sine, weight in zip(np.sin(angle * (nodes + 1) / 2), weights, strict=True):
                total += weight * np.exp(np.maximum((sine * product - square) / (1 - sine**2), -99))
            return np.asarray(total * angle / (4 * np.pi))
    # Owen (1956): slower, and exact however high the correlation. It divides by h and k.
    h, k = np.where(h == 0, 1e-20, h), np.where(k == 0, 1e-20, k)
    root = np.sqrt(1 - rho**2)
    wedges = owens_t(h, (k / h - rho) / root) + owens_t(k, (h / k - rho) / root)
    return np.asarray((ndtr(h) + ndtr(k) - (h * k < 0)) / 2 - wedges - ndtr(h) * ndtr(k))
