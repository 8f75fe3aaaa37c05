"""How good each person's list or chances are. NaN for a person of whom it cannot be said."""

import numpy as np
from scipy.stats import rankdata

from rasch.model import Bools, Floats, Indices

LENGTH = 10


def ratio(top: Floats | Indices, bottom: Floats | Indices) -> Floats:
    found: Floats = top / np.where(bottom > 0, bottom, np.nan)
    return found


def auc(scores: Floats, yes: Bools, no: Bools) -> Floats:
    """The share of pairs of a yes and a no in which the yes scores higher. A tie counts half.

    `scores` is turns x people x items. A pair counts in the turn that scored both.
    """
    yes, no = yes & ~np.isnan(scores), no & ~np.isnan(scores)
    ranks = rankdata(np.where(yes | no, scores, np.inf), axis=2)
    yeses = yes.sum(axis=2)
    wins = (ranks * yes).sum(axis=2) - yeses * (yeses + 1) / 2
    return ratio(wins.sum(axis=0), (yeses * no.sum(axis=2)).sum(axis=0))


def top_lists(scores: Floats, yes: Bools, no: Bools, lots: Floats) -> tuple[Indices, Bools]:
    """Each person's first ten, with ties settled by lot, and which of those places are filled.

    `scores` is turns x people x items: a yes has one in every turn, and a no in one. Scores shift
    from turn to turn, so a no comes after as many yeses as beat it in its own, as for the AUC.
    """
    order = np.lexsort((np.broadcast_to(lots, scores.shape), -scores))  # NaN goes last
    yeses_so_far = np.take_along_axis(yes[None], order, axis=2).cumsum(axis=2)
    beaten_by = np.take_along_axis(yeses_so_far, order.argsort(axis=2), axis=2)
    beaten_by = np.where(np.isnan(scores), 0, beaten_by).sum(axis=0)
    score = np.where(yes, scores.mean(axis=0), np.nansum(scores, axis=0))
    among_yeses = np.lexsort((lots, np.where(yes, -score, np.inf))).argsort(axis=1)
    place = np.select([yes, no], [among_yeses + 0.5, beaten_by], np.inf)
    items = np.lexsort((lots, -score, place))[:, :LENGTH]
    return items, np.take_along_axis(yes | no, items, axis=1)


def precision(hits: Bools, length: int) -> Floats:
    found: Floats = hits[:, :length].sum(axis=1) / length
    return found


def ndcg(hits: Bools, yeses: Indices) -> Floats:
    place = np.arange(hits.shape[1])
    gain = 1 / np.log2(place + 2)
    return ratio(hits @ gain, (place < yeses[:, None]) @ gain)


def diversity(items: Indices, filled: Bools, correlation: Floats) -> Floats:
    """The mean of 1 - correlation, over the pairs in a list."""
    first, second = np.triu_indices(items.shape[1], 1)
    pairs = filled[:, first] & filled[:, second]
    distance = 1 - correlation[items[:, first], items[:, second]]
    return ratio((distance * pairs).sum(axis=1), pairs.sum(axis=1))


def log_loss(chances: Floats, answers: Floats, predicted: Bools) -> Floats:
    given = np.maximum(np.where(answers == 1, chances, 1 - chances), 1e-15)
    return ratio(-(np.log(given) * predicted).sum(axis=1), predicted.sum(axis=1))
