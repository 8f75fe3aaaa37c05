"""Choosing the sizes to try, and counting how often studies of each size find the effect."""

from dataclasses import dataclass
from math import ceil, inf

import numpy as np
from scipy.special import chdtri, chndtrinc

from rasch.model import Floats
from webshop.analysis.report.by_arm import ALPHA
from webshop.analysis.report.no_result import NoResult
from webshop.errors import UserError
from webshop.exports.stream import Progress
from webshop.simulation.planning.curve import Needed, Point, needed, rounded
from webshop.simulation.planning.judge import Judge
from webshop.simulation.planning.pool import Pool
from webshop.simulation.planning.question import Question
from webshop.simulation.respondent import Population
from webshop.simulation.unstored import UnstoredStudy

GOALS = (0.8, 0.9)
LARGEST = 50_000  # households in a study
SHOPS = (6_000, 10_000, 16_000)  # in the pool, which grows until its error is small
FEWEST_IN_POOL = 400
POOL_ERROR = 0.035  # the relative standard error that it may leave in the size
CLEAR = 4  # standard errors of the pool, from which an effect is surely not its luck
STUDIES, FEWEST_STUDIES, HOUSEHOLDS_A_SIZE = 800, 100, 4_000_000
STEPS = (0.15, 0.3, 0.45, 0.62, 0.8, 1, 1.2, 1.45, 1.75)  # times a first guess for 80%
RESAMPLES = 200


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    needed: dict[float, Needed | None]


@dataclass(frozen=True)
class Power:
    population: Population
    judge: Judge
    corrected: Curve
    uncorrected: Curve
    clear: bool  # if not, the effect cannot be told from none, and the curves stop short
    finishing: float
    pool_size: int
    arms: list[tuple[float, float]]  # the outcome's mean and SD


def find_power(population: Population, question: Question, progress: Progress) -> Power:
    rng = np.random.default_rng(question.assumptions.seed)
    pool, judge = Pool(UnstoredStudy(population)), Judge(population.design, question)
    sizes = [max(ceil(shops / pool.shops_each), FEWEST_IN_POOL) for shops in SHOPS]
    for size in sorted(set(sizes)):
        pool.grow(size, lambda: progress(min(60 * len(pool) // sizes[-1], 60), 100))
        strength, others = _strength(pool, judge, rng)
        if others.std() <= POOL_ERROR * strength:
            break
    if not strength and not others.any():
        _refuse_if_untestable(pool, judge)
    clear = bool(np.sqrt(strength) > CLEAR * np.sqrt(others).std())
    # Without a clear effect, go only as far as the strongest that the pool leaves possible.
    guess = _guess(strength if clear else float(np.quantile(others, 0.975)), judge)
    guess = max(guess, 10 * len(population.design.arms))
    top = min(guess * STEPS[-1] if clear else guess / 2, LARGEST)
    todo = sorted({rounded(top * step / STEPS[-1]) for step in STEPS})
    found: dict[int, tuple[Point, Point]] = {}
    while todo:
        size = todo.pop(0)
        found[size] = _try(size, pool, judge, rng)
        progress(min(60 + 40 * len(found) // len(STEPS), 99), 100)
        if not todo and clear and size < LARGEST and found[size][0].power < 0.95:
            todo.append(min(rounded(size * 1.3), LARGEST))
    error = strength / np.maximum(others, strength / 100) if clear else np.ones(1)
    corrected, uncorrected = (
        Curve(list(own), {g: needed(list(own), g, error, rng) if clear else None for g in GOALS})
        for own in zip(*found.values(), strict=True)
    )
    groups = judge.by_arm(pool.in_every_arm(np.arange(len(pool))))
    arms = [(float(own.mean()), float(own.std(ddof=1))) for own in groups]
    progress(100, 100)
    return Power(population, judge, corrected, uncorrected, clear, pool.finishing, len(pool), arms)


def _strength(pool: Pool, judge: Judge, rng: np.random.Generator) -> tuple[float, Floats]:
    """The test's noncentrality for each household that consents: in the pool, and in resamples."""

    def of(households: np.ndarray) -> float:
        test = judge.test(sample := pool.in_every_arm(households))
        return 0.0 if isinstance(test, NoResult) else test.statistic * test.df[0] / len(sample[1])

    resamples = (rng.integers(len(pool), size=len(pool)) for _ in range(RESAMPLES))
    return of(np.arange(len(pool))), np.array([of(each) for each in resamples])


def _refuse_if_untestable(pool: Pool, judge: Judge) -> None:
    if isinstance(why := judge.test(pool.in_every_arm(np.arange(len(pool)))), NoResult):
        raise UserError(
            f"With these assumptions, even {len(pool):,} households give no test of "
            f"{judge.outcome.name}. {why}"
        )


def _guess(strength: float, judge: Judge) -> float:
    """By the large-sample formula, with Bonferroni's correction. It only sets the range."""
    df = len(judge.term.tested)
    enough = float(chndtrinc(chdtri(df, ALPHA / judge.family_size), df, 1 - GOALS[0]))
    return enough / strength if strength else inf


def _try(size: int, pool: Pool, judge: Judge, rng: np.random.Generator) -> tuple[Point, Point]:
    studies = min(STUDIES, max(HOUSEHOLDS_A_SIZE // size, FEWEST_STUDIES))
    verdicts = [judge.detects(pool.study(size, rng)) for _ in range(studies)]
    corrected, uncorrected = (Point(size, studies, sum(own)) for own in zip(*verdicts, strict=True))
    return corrected, uncorrected
