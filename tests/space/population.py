"""Simulated households whose tastes are known, and need not follow the attributes.

The scale is exactly right for them, so a space can gain only by learning their tastes.
"""

from typing import NamedTuple

import numpy as np

import rasch
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.designs.steps import Preferences
from webshop.recommenders import RANKERS
from webshop.recommenders.intakes import choice_page
from webshop.recommenders.learned.factors import within_bounds
from webshop.recommenders.learned.from_prior import log_losses
from webshop.recommenders.listing import Asked, Profile, Said, Stock
from webshop.recommenders.space import TASTE_VARIANCE, Learnt
from webshop.recommenders.taste import POPULARITY
from webshop.studies.site_evidence import Sign, evidence_from

CATALOGUE = builtin_catalogue()
STOCK = Stock(CATALOGUE, starting_scale(CATALOGUE))
MEASURES, PRIOR, INDEX = STOCK.space.measures, STOCK.space.model, STOCK.space.index
HIDDEN_TASTES, LIST = 4, 10


class Method(NamedTuple):
    questions: int
    ratings: int = 0
    choices: bool = False
    shop: bool = False


def stock_with(model):
    threshold, vectors = (
        dict(zip(MEASURES, each.tolist(), strict=True)) for each in (model.threshold, model.vectors)
    )
    return Stock(CATALOGUE, STOCK.scale, Learnt("table", threshold, vectors))


class Population:
    def __init__(self, unlike_attributes, seed=0):
        """That share of the variance of taste has nothing to do with the attributes."""
        self.random = np.random.default_rng(seed)
        sd = (unlike_attributes * TASTE_VARIANCE / HIDDEN_TASTES) ** 0.5
        hidden = self.random.normal(0, sd, (len(MEASURES), HIDDEN_TASTES))
        known = PRIOR.vectors[:, 1:] * (1 - unlike_attributes) ** 0.5
        self.vectors = within_bounds(np.column_stack([PRIOR.vectors[:, 0], known, hidden]))

    def households(self, count):
        """What each does, and how much it likes each measure."""
        shared = self.random.normal(size=(count, self.vectors.shape[1])) @ self.vectors.T
        own = self.random.normal(0, np.sqrt(1 - (self.vectors**2).sum(axis=1)), (2, *shared.shape))
        does = PRIOR.threshold + shared + own[0] > 0
        return does, POPULARITY * PRIOR.threshold + shared + 0.7 * own[1]

    def table(self, count, answers=40):
        does = self.households(count)[0]
        asked = self.random.random(does.shape).argsort(axis=1) < answers
        return np.where(asked, does, np.nan)

    def profile(self, does, likes, method):
        random = self.random
        asked = rasch.stratified(-PRIOR.threshold, method.questions, random)
        done, not_done = (frozenset(MEASURES[n] for n in asked if does[n] == x) for x in (1, 0))
        stars = (3 + 1.2 * random.normal(likes, 0.5)).round().clip(1, 5)
        rated = [n for n in random.permutation(len(does)) if MEASURES[n] not in done]
        said = [Said(Asked.RATING, n, MEASURES[n], int(stars[n])) for n in rated[: method.ratings]]
        profile = Profile(0, done, CATALOGUE.reference_home, not_done, done, tuple(said))
        while method.choices and (page := choice_page(profile, STOCK, Preferences())):
            best = max(page.subjects, key=lambda m: 2 * likes[INDEX[m]] + random.gumbel())
            picks = [Said(Asked.PICK, page.number, m, int(m == best)) for m in page.subjects]
            profile = profile.having_said(picks)
        return profile

    def evidence(self, count, method):
        answered, signs = np.zeros((2, count, len(MEASURES)), np.uint8)
        for row, (does, likes) in enumerate(zip(*self.households(count), strict=True)):
            profile = self.profile(does, likes, method)
            answered[row, STOCK.space.rows(profile.done)] = Sign.DOES_IT
            answered[row, STOCK.space.rows(profile.not_done)] = Sign.ANSWERED_NO
            for n, sign in self._signs(profile, does, likes, method):
                signs[row, n] = max(signs[row, n], sign)
        return evidence_from(MEASURES, answered, np.maximum(answered, signs))

    def _signs(self, profile, does, likes, method):
        for asked, _, measure, value in profile.said:
            if asked == Asked.PICK:
                yield INDEX[measure], Sign.PICKED if value else Sign.PASSED_OVER
            elif value != 3:
                yield INDEX[measure], Sign.RATED_HIGH if value > 3 else Sign.RATED_LOW
        for n in top(profile, STOCK) if method.shop else ():
            yield n, Sign.PASSED_OVER
            if does[n] and self.random.random() < 0.4:
                yield n, Sign.DOES_IT
            elif not does[n] and self.random.normal(likes[n], 0.5) > 0.6:
                yield n, Sign.ADDED

    def judges(self, count):
        """A function that scores a stock on these newcomers: its log loss, and its lists."""
        does, likes = self.households(count)
        profiles = [self.profile(*each, Method(13, 15)) for each in zip(does, likes, strict=True)]
        given = np.array([[m in p.done or m in p.not_done for m in MEASURES] for p in profiles])

        def judge(stock):
            loss = log_losses(
                stock.space.model, rasch.Responses(MEASURES, does | True, does), given
            )
            liked = [own[top(p, stock)].mean() for own, p in zip(likes, profiles, strict=True)]
            return np.array([loss.mean(), np.mean(liked)])

        return judge


def top(profile, stock):
    return stock.space.rows(RANKERS["tastes"].rank(profile, stock, LIST).highlighted)


def dimensions(vectors):
    """How many equal axes would spread the measures as evenly."""
    variances = np.linalg.svd(vectors - vectors.mean(axis=0), compute_uv=False) ** 2
    return variances.sum() ** 2 / (variances**2).sum()


def as_csv(answers, names=MEASURES):
    rows = [["id", *names]]
    for number, row in enumerate(answers):
        rows.append([f"p{number}", *("" if np.isnan(x) else str(int(x)) for x in row)])
    return "".join(",".join(row) + "\n" for row in rows).encode()
