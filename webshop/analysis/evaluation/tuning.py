"""Choosing a recommender's settings, from the training people alone."""

from collections.abc import Callable

import numpy as np
import optuna

from rasch.model import Floats
from webshop.analysis.evaluation.fitting import AnyLearner, fit
from webshop.analysis.evaluation.hiding import FOLDS, blind_scores
from webshop.analysis.evaluation.metrics import auc
from webshop.recommenders.learned.learner import Settings

TRIALS = 20
RANDOM_TRIALS = 8  # before the search starts to follow its results
# A large table is tuned on a sample.
MOST_JUDGES, MOST_TEACHERS = 300, 3000


def tune(
    learner: AnyLearner,
    training: Floats,
    traits: Floats,
    trials: int,
    seed: int,
    tried: Callable[[], None],
) -> Settings:
    """Fits on some, and judges by the AUC of the others' answers, each scored while blank."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(training))
    can_judge = ((training == 1).any(axis=1) & (training == 0).any(axis=1))[order]
    chosen = can_judge & (can_judge.cumsum() <= min(can_judge.sum() // FOLDS, MOST_JUDGES))
    judging, teaching = order[chosen], order[~chosen][:MOST_TEACHERS]
    judges, teachers = training[judging], training[teaching]
    turns = random.integers(FOLDS, size=judges.shape)

    def quality(trial: optuna.Trial) -> float:
        settings = {
            name: trial.suggest_int(name, int(low), int(high), log=True)
            if isinstance(default, int)
            else trial.suggest_float(name, low, high, log=True)
            for name, (default, low, high) in learner.settings.items()
        }
        model = fit(learner, teachers, traits[teaching], settings, seed)(traits[judging])
        scores = blind_scores(model, judges, turns, ~np.isnan(judges))
        tried()
        each = auc(scores, judges == 1, judges == 0)
        return 0.5 if np.isnan(each).all() else float(np.nanmean(each))

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.enqueue_trial(dict(learner.defaults))
    study.optimize(quality, n_trials=trials)
    return study.best_params
