"""The likelihood given each person's total (Andersen 1970), which is free of ability."""

import numpy as np

from rasch.model import Floats, Indices, both_yes, logistic, untied
from rasch.newton import Surface
from rasch.responses import Responses, packed

CHUNK_NUMBERS = 2**20


class ConditionalLikelihood:
    def __init__(self, data: Responses) -> None:
        # Those who gave one answer throughout say nothing about the items.
        data = data.of_people((data.score > 0) & (data.score < data.answered))
        self.item_yes, self.parts = data.item_yes, []
        complete = data.answered == len(data.items)
        self.totals = np.bincount(data.score[complete], minlength=len(data.items) + 1)
        data = data.of_people(~complete)
        groups, most = data.groups, int(data.answered.max(initial=0))
        size = max(1, min(2048, CHUNK_NUMBERS // (most + 1) ** 2))
        for start in range(0, len(groups), size):
            part = groups.subset(slice(start, start + size))
            columns, real = packed(part.asked)
            self.parts.append((part, columns.T.astype(np.int32, order="C"), real.T.copy()))

    def __call__(self, point: Floats, exact: bool) -> Surface:
        difficulty, items = untied(point), len(point)
        value = -float(self.item_yes @ difficulty)
        first_yes, products = np.zeros((items, items)), np.zeros((items, items))
        if self.totals.any():
            log_sums, expected = _given_each_total(difficulty)
            value -= float(self.totals @ log_sums)
            first_yes += (self.totals @ expected)[:, None]
            products += (expected.T * self.totals) @ expected
        for part, columns, real in self.parts:
            # Any ability gives the same result; one that fits the total keeps the sums in range.
            own, answered = difficulty[columns], real.sum(axis=0)
            ability = (own * real).sum(axis=0) / answered + np.log(
                part.score / (answered - part.score)
            )
            chance, yes = _given_total(logistic(ability - own) * real, part.score)
            normaliser = (np.logaddexp(0, ability - own) * real).sum(axis=0)
            value += float(part.size @ (part.score * ability - normaliser - np.log(chance)))
            expected = np.zeros(part.asked.shape)
            expected[part.asked] = yes.T[real.T]
            weighted = expected.T * part.size
            first_yes += weighted @ part.asked.astype(float)
            products += weighted @ expected
        total = np.diag(first_yes)
        information = both_yes(first_yes, difficulty) + np.diag(total) - products
        return Surface(value, total - self.item_yes, information)


def _given_each_total(difficulty: Floats) -> tuple[Floats, Floats]:
    """With every item answered: the log of each total's symmetric function, and totals x items of
    the chance of a yes.

    Each total's chances follow from its neighbour's. Errors shrink on the way up while the odds
    are under 1, and on the way down while they are over it, so each is taken from that side.
    """
    items = len(difficulty)
    log_sums = np.append(0, np.full(items, -np.inf))
    for each in difficulty:
        log_sums[1:] = np.logaddexp(log_sums[1:], log_sums[:-1] - each)
    log_odds = -np.diff(log_sums)[:, None] - difficulty  # [s]: on going from s to s + 1
    factor = np.exp(-np.abs(log_odds))
    up, down = np.zeros((items + 1, items)), np.ones((items + 1, items))
    for total in range(items):
        up[total + 1] = factor[total] * (1 - up[total])
        down[-total - 2] = 1 - factor[-total - 1] * down[-total - 1]
    return log_sums, np.vstack([up[0], np.where(log_odds <= 0, up[1:], down[1:])])


def _given_total(p: Floats, score: Indices) -> tuple[Floats, Floats]:
    """For places x people of chances: the chance of each total, and of each yes given the total.

    Sums of non-negative terms only, unlike the difference algorithm, so long tests stay accurate.
    """
    places, people = p.shape
    q, top = 1 - p, int(score.max()) + 1
    so_far = np.zeros((places + 1, top, people))  # [j, s]: s yeses in the first j places
    so_far[0, 0] = 1
    for j in range(places):
        np.multiply(so_far[j], q[j], out=so_far[j + 1])
        so_far[j + 1, 1:] += so_far[j, :-1] * p[j]
    to_go = (np.arange(top)[:, None] == score).astype(float)  # [s]: reaching the total from s
    yes = np.empty_like(p)
    for j in reversed(range(places)):
        after_yes = to_go[1:] * p[j]
        yes[j] = np.einsum("sn,sn->n", so_far[j, :-1], after_yes)
        to_go *= q[j]
        to_go[:-1] += after_yes
    return to_go[0], yes / to_go[0]
