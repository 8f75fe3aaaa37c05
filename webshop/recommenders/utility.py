"""Multi-attribute utility: the sum of weight x value."""

import numpy as np

from rasch.model import Floats
from webshop.recommenders.attributes import ATTRIBUTES, attribute_values
from webshop.recommenders.listing import Listing, Profile, Stock, best_first, from_the_top

OPENING, ADDING = 1.0, 3.0  # how far each moves the log of a weight, for a whole unit of value
TIE_BREAK = 1e-6  # equal on all that matters: then by the rest


def by_set_weights(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return _by_utility(set_weights(profile), profile, stock, highlight)


def by_inferred_weights(profile: Profile, stock: Stock, highlight: int) -> Listing:
    return _by_utility(inferred_weights(profile, stock), profile, stock, highlight)


def set_weights(profile: Profile) -> Floats:
    """As last set, adding up to 1. Equal where none were set, or nothing matters."""
    last = profile.weights
    weights = np.array([last.get(name) or 0 for name in ATTRIBUTES], float)
    return _adding_to_one(weights if weights.any() else weights + 1)


def inferred_weights(profile: Profile, stock: Stock) -> Floats:
    """An attribute gains where what was opened or added beats the rest of what was offered."""
    values = attribute_values(stock.catalogue, profile.home)
    rows = dict(zip(stock.catalogue.by_id, values, strict=True))
    if not profile.offered:
        return set_weights(profile)
    offered = np.array([rows[measure] for measure in profile.offered])
    interest = [
        ADDING if m in profile.chosen else OPENING * (m in profile.opened) for m in profile.offered
    ]
    pull = interest @ (offered - offered.mean(axis=0))
    return _adding_to_one(set_weights(profile) * np.exp(np.clip(pull, -50, 50)))


def _adding_to_one(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum()
    return shares


def _by_utility(weights: Floats, profile: Profile, stock: Stock, highlight: int) -> Listing:
    utility = attribute_values(stock.catalogue, profile.home) @ (weights + TIE_BREAK)
    order = best_first(dict(zip(stock.catalogue.by_id, utility.tolist(), strict=True)))
    return from_the_top(order, profile, highlight)
