"""Tables of answers with a known structure."""

import numpy as np


def with_tastes(people, items, seed=0, unasked=0.0):
    """Two tastes, which no single ability can stand in for."""
    random = np.random.default_rng(seed)
    angle = np.linspace(0, 2 * np.pi, items, endpoint=False)
    liking = random.normal(size=(people, 2)) @ [np.cos(angle), np.sin(angle)]
    leaning = 1.3 * liking + random.uniform(-1, 1, items) + random.normal(size=liking.shape)
    return np.where(random.random(liking.shape) < unasked, np.nan, leaning > 0)


def shuffled(answers):
    """Each item keeps its popularity, and no person keeps a taste."""
    return np.random.default_rng(0).permuted(answers, axis=0)


def as_csv(answers, words=("0", "1"), separator=","):
    rows = [["id", *(f"item{n}" for n in range(answers.shape[1]))]]
    for number, row in enumerate(answers):
        rows.append([f"person{number}", *("" if np.isnan(x) else words[int(x)] for x in row)])
    return "".join(separator.join(row) + "\n" for row in rows).encode()
