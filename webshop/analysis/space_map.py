"""The measures on the two axes along which a latent space sets them furthest apart."""

from typing import NamedTuple

import numpy as np

from webshop.recommenders.space import Space

MARGIN = 4  # percent
# The room that a label needs, in percent of the map's width and height.
ROOM_ON_A_PHONE, ROOM_ON_A_DESK = (45, 6), (14, 4)


class Point(NamedTuple):
    measure: str
    x: float  # in percent
    y: float
    label: str  # where there is room for one: "always", "wide" or ""


def space_map(space: Space) -> list[Point]:
    """The outermost first, which is the order in which they get labels."""
    vectors = space.model.vectors
    axes, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places = np.pad(axes * lengths, ((0, 0), (0, 2)))[:, :2]
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    places = MARGIN + (100 - 2 * MARGIN) * places
    order = np.argsort(-np.hypot(*(places - 50).T), kind="stable").tolist()
    labels: dict[int, str] = {}
    for label, (width, height) in (("always", ROOM_ON_A_PHONE), ("wide", ROOM_ON_A_DESK)):
        # A label runs from its point toward the middle.
        centres = places + np.outer(np.where(places[:, 0] < 50, 1, -1), (width / 2, 0))
        for n in order:
            if (np.abs(centres[[*labels]] - centres[n]) >= (width, height)).any(axis=1).all():
                labels[n] = label
    x, y = places.round(1).T.tolist()
    return [Point(space.measures[n], x[n], y[n], labels.get(n, "")) for n in order]
