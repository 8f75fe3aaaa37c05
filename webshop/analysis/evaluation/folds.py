"""Five-fold cross-validation: models learn from four fifths of the people, and meet the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import count

import numpy as np
from threadpoolctl import threadpool_limits

from rasch.model import Bools, Floats, Indices
from webshop.analysis.evaluation import metrics
from webshop.analysis.evaluation.fitting import ALL, AnyLearner, fit
from webshop.analysis.evaluation.hiding import FOLDS, blind_scores, few_answers, fifths_of_yeses
from webshop.analysis.evaluation.results import LOG_LOSS, NEW_AUC, Result
from webshop.analysis.evaluation.tuning import TRIALS, tune
from webshop.recommenders.learned import LEARNERS
from webshop.recommenders.learned.learner import Model
from webshop.recommenders.learned.moments import correlations

AT_ONCE = 500  # people, which bounds the memory that scoring takes


def cross_validate(
    answers: Floats,
    learners: Mapping[str, AnyLearner] | None = None,
    *,
    traits: Floats | None = None,
    trials: int = TRIALS,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Result]:
    """Every learner meets the same folds and the same hidden answers. No trials: the defaults."""
    traits = answers[:, :0] if traits is None else traits
    learners = learners or (ALL if traits.size else LEARNERS)
    folds = _folds(answers, np.random.default_rng(seed))
    batches = sum(len(list(_batches(fold))) for fold in folds)
    tuned = sum(bool(learner.settings) for learner in learners.values())
    total, done = len(learners) * batches + tuned * FOLDS * trials, count(1)
    with threadpool_limits(1):  # the products are too small to gain from more
        return {
            name: _validate(
                learner, answers, traits, folds, trials, seed, lambda: progress(next(done), total)
            )
            for name, learner in learners.items()
        }


def _folds(answers: Floats, random: np.random.Generator) -> list[Indices]:
    """Those with both a yes and a no are dealt first, so that each fold has its share."""
    mixed = (answers == 1).any(axis=1) & (answers == 0).any(axis=1)
    order = np.lexsort((random.random(len(answers)), ~mixed))
    return [order[fold::FOLDS] for fold in range(FOLDS)]


def _batches(people: Indices) -> Iterator[Indices]:
    return (people[start : start + AT_ONCE] for start in range(0, len(people), AT_ONCE))


def _validate(
    learner: AnyLearner,
    answers: Floats,
    traits: Floats,
    folds: list[Indices],
    trials: int,
    seed: int,
    advance: Callable[[], None],
) -> Result:
    found: dict[str, Floats] = defaultdict(lambda: np.full(len(answers), np.nan))
    listed, chosen = np.zeros((FOLDS, answers.shape[1]), bool), []
    random = np.random.default_rng([seed, 1])
    for fold in folds:
        training, settings = np.delete(answers, fold, axis=0), learner.defaults
        theirs = np.delete(traits, fold, axis=0)
        if settings and trials:
            settings = tune(learner, training, theirs, trials, seed, advance)
        chosen.append(settings)
        knowing, correlation = (
            fit(learner, training, theirs, settings, seed),
            correlations(training),
        )
        for people in _batches(fold):
            own, model = answers[people], knowing(traits[people])
            values, in_lists = _rank(model, own, correlation, random)
            listed |= in_lists
            losses = _predict(model, own, random)  # also where unused, to keep the draws alike
            values[LOG_LOSS] = losses if learner.gives_probabilities else losses * np.nan
            if traits.size:
                as_new = model.scores(np.full_like(own, np.nan))
                values[NEW_AUC] = metrics.auc(as_new[None], own == 1, own == 0)
            for metric, each in values.items():
                found[metric][people] = each
            advance()
    return Result(dict(found), float(listed.mean()), chosen)


def _rank(
    model: Model, answers: Floats, correlation: Floats, random: np.random.Generator
) -> tuple[dict[str, Floats], Bools]:
    """Each person's metrics over the fifths of their yeses, and what each fifth's lists held."""
    no, rounds = answers == 0, defaultdict(list)
    listed = np.zeros((FOLDS, answers.shape[1]), bool)
    for fifth, hidden in enumerate(fifths_of_yeses(answers, random)):
        turns, lots = random.integers(FOLDS, size=no.shape), random.random(no.shape)
        scores = blind_scores(model, np.where(hidden, np.nan, answers), turns, no)
        items, filled = metrics.top_lists(scores, hidden, no, lots)
        hits = np.take_along_axis(hidden, items, axis=1)
        counts = hidden.any(axis=1) & no.any(axis=1)
        listed[fifth, items[filled & counts[:, None]]] = True
        for name, values in {
            "auc": metrics.auc(scores, hidden, no),
            "precision_at_5": metrics.precision(hits, 5),
            "precision_at_10": metrics.precision(hits, 10),
            "ndcg_at_10": metrics.ndcg(hits, hidden.sum(axis=1)),
            "diversity": metrics.diversity(items, filled, correlation),
        }.items():
            rounds[name].append(np.where(counts, values, np.nan))
    return {name: _mean(values) for name, values in rounds.items()}, listed


def _predict(model: Model, answers: Floats, random: np.random.Generator) -> Floats:
    """Each person's log loss, over several draws of the few answers that the model is shown."""
    draws = (few_answers(answers, random) for _ in range(FOLDS))
    asked = ~np.isnan(answers)
    return _mean([metrics.log_loss(model.scores(x), answers, asked & np.isnan(x)) for x in draws])


def _mean(rounds: list[Floats]) -> Floats:
    return metrics.ratio(np.nansum(rounds, axis=0), (~np.isnan(rounds)).sum(axis=0))
