"""From answers to a scale."""

from contextlib import AbstractContextManager
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from rasch.conditional import ConditionalLikelihood
from rasch.estimable import NOT_CONVERGED, UNANSWERED, unestimable
from rasch.marginal import LARGEST_SD, MarginalLikelihood
from rasch.model import Bools, Floats
from rasch.newton import Problem
from rasch.responses import Responses, as_responses, per_item, spread
from rasch.scale import Scale
from rasch.second_opinion import girth_estimates
from rasch.starting_values import first_guess, with_priors

MAX_ITEMS = 2000
Normal = tuple[float, float]  # mean and SD


class _Known(NamedTuple):
    """What is known of each item beforehand."""

    anchor: Floats  # NaN for none
    prior_mean: Floats
    prior_precision: Floats  # 0 for none

    @property
    def anchored(self) -> Bools:
        return ~np.isnan(self.anchor)

    @property
    def pinned(self) -> Bools:
        return self.anchored | (self.prior_precision > 0)

    def shift(self, guess: Floats) -> float:
        """From a guess to the anchors, whose origin may be far from these people's mean."""
        return float(np.mean((self.anchor - guess)[self.anchored])) if self.anchored.any() else 0

    def anchor_or(self, guess: Floats) -> Floats:
        return np.where(self.anchored, self.anchor, guess)


def calibrate(
    responses: Any,
    method: Literal["mml", "cml", "girth"] = "mml",
    *,
    prior: tuple[Any, Any] | None = None,
    anchors: Any = None,
    ability_mean_prior: Normal | None = None,
    ability_sd_prior: Normal | None = None,
) -> Scale:
    """Estimate difficulties from people x items of 1, 0 and NaN.

    docs/reference/libraries.md has the details.

    `prior` is the (mean, SD) of a normal prior on each difficulty, and `anchors` are fixed
    difficulties. Each is a dict by item name, or an array with NaN for none.
    """
    if method not in ("mml", "cml", "girth"):
        raise ValueError(f"method must be 'mml', 'cml' or 'girth', not {method!r}")
    data = as_responses(responses)
    if not len(data) or not 2 <= len(data.items) <= MAX_ITEMS:
        raise ValueError(
            f"responses must be people x items, with 2 to {MAX_ITEMS} items, not {data.asked.shape}"
        )
    known = _known(anchors, prior, data.items)
    ability_mean_prior, ability_sd_prior = (
        None if each is None else (each[0], each[1])
        for each in (ability_mean_prior, ability_sd_prior)
    )
    if method != "mml" and (ability_mean_prior or ability_sd_prior):
        raise ValueError("a prior on the abilities needs method 'mml'")
    if method == "girth" and known.pinned.any():
        raise ValueError("girth takes no priors or anchors; use method 'mml'")

    with _one_thread():
        reasons = unestimable(data, known.anchored, known.pinned, conditional=method == "cml")
        flags = {data.items[index]: reason for index, reason in reasons.items()}
        keep = np.array([item not in flags for item in data.items])
        used, known = data.of_items(keep), _Known(*(each[keep] for each in known))
        if not used.item_answers.any():
            return _failed(method, data, flags, UNANSWERED)
        if method == "cml":
            problem = _conditional(used, known)
        else:
            problem = _marginal(used, known, ability_mean_prior, ability_sd_prior)
        if (point := problem.maximise()) is None:
            return _failed(method, data, flags, NOT_CONVERGED)
        if method == "girth":
            point = girth_estimates(used, point)

    difficulty = spread(point[: keep.sum()], keep)
    population = partial(_population_given, used) if method == "cml" else _population_in
    later = (partial(population, point), partial(_precision, problem, point, keep))
    return Scale(method, data.items, difficulty, flags, True, data, *later)


def _known(anchors: Any, prior: tuple[Any, Any] | None, items: tuple[str, ...]) -> _Known:
    mean, sd = (
        per_item([each] * len(items) if np.isscalar(each) else each, items, "prior")
        for each in (({}, {}) if prior is None else prior)
    )
    given = ~np.isnan(mean)
    if not (sd[given] > 0).all():
        raise ValueError("each prior mean needs an SD above 0; to fix a difficulty, use anchors")
    anchor = per_item({} if anchors is None else anchors, items, "anchors")
    return _Known(anchor, np.where(given, mean, 0), np.where(given, sd, np.inf) ** -2)


def _marginal(
    data: Responses, known: _Known, mean_prior: Normal | None, sd_prior: Normal | None
) -> Problem:
    guess, guessed_sd = first_guess(data)
    mean, mean_spread = mean_prior or (0, np.inf)
    sd, sd_spread = sd_prior or (guessed_sd, np.inf)
    if not (np.isfinite(mean) and 0 < sd < LARGEST_SD and mean_spread > 0 and sd_spread > 0):
        raise ValueError("a prior on the abilities is a mean and an SD above 0")
    start = with_priors(data, guess + mean, known.prior_mean, known.prior_precision)
    shift = known.shift(start)
    free = np.append(~known.anchored, [bool(mean_prior) or known.anchored.any(), True])
    return Problem(
        MarginalLikelihood(data),
        start=np.append(known.anchor_or(start + shift), [mean + shift, sd]),
        basis=np.eye(len(free))[:, free],
        prior_mean=np.append(known.prior_mean, [mean, sd]),
        prior_precision=np.append(known.prior_precision, [mean_spread**-2, sd_spread**-2]),
    )


def _conditional(data: Responses, known: _Known) -> Problem:
    guess = with_priors(data, first_guess(data)[0], known.prior_mean, known.prior_precision)
    start = known.anchor_or(guess + known.shift(guess))
    basis = np.eye(len(start))[:, ~known.anchored]
    if not known.pinned.any():  # then their sum fixes the origin
        basis, start = basis[:, 1:] - basis[:, :1], start - start.mean()
    likelihood = ConditionalLikelihood(data)
    return Problem(likelihood, start, basis, known.prior_mean, known.prior_precision)


def _failed(method: str, data: Responses, flags: dict[str, str], reason: str) -> Scale:
    flags = {item: flags.get(item, reason) for item in data.items}
    unknown = np.full((len(flags), len(flags)), np.nan)
    later = (partial(_population_in, None), partial(_no_precision, unknown))
    return Scale(method, data.items, unknown[0], flags, False, data, *later)


def _population_in(point: Floats | None) -> tuple[float, float]:
    # The likelihood is even in the SD, so the search may cross zero.
    return (np.nan, np.nan) if point is None else (float(point[-2]), abs(float(point[-1])))


def _population_given(data: Responses, difficulty: Floats) -> tuple[float, float]:
    with _one_thread():
        problem = _marginal(data, _known(difficulty, None, data.items), None, None)
        return _population_in(problem.maximise())


def _precision(problem: Problem, point: Floats, keep: Bools) -> tuple[float, Floats]:
    covariance, count = np.full((len(keep), len(keep)), np.nan), keep.sum()
    with _one_thread():
        log_likelihood, full = problem.summary(point)
    covariance[np.ix_(keep, keep)] = full[:count, :count]
    return log_likelihood, covariance


def _no_precision(unknown: Floats) -> tuple[float, Floats]:
    return np.nan, unknown


_thread_pools = cache(ThreadpoolController)


def _one_thread() -> AbstractContextManager[Any]:
    """The products are small: more threads would burn processor time and save none."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit
