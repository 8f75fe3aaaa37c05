"""That the cross-validation measures what it says, and that no model can cheat it."""

from dataclasses import dataclass

import numpy as np
import pytest

from tests.support.tastes import shuffled, with_tastes
from webshop.analysis.evaluation import metrics, words
from webshop.analysis.evaluation.folds import cross_validate
from webshop.analysis.evaluation.hiding import few_answers, fifths_of_yeses
from webshop.analysis.evaluation.results import LOG_LOSS
from webshop.recommenders.learned import LEARNERS
from webshop.recommenders.learned.learner import Learner, Setting

ANSWERS = with_tastes(400, 20, unasked=0.1)


@dataclass
class Scorer:
    scores: object


def blanks_first(training, _settings, _seed):
    """Would have an AUC of 1 if a person's noes stayed in sight."""
    popular = LEARNERS["popular"].fit(training)
    return Scorer(lambda answers: popular.scores(answers) + np.isnan(answers))


def by_heart(training, _settings, _seed):
    """Would have an AUC near 1 if it had been trained on the person."""
    known = np.nan_to_num(2 * training - 1)
    return Scorer(lambda answers: known[(np.nan_to_num(2 * answers - 1) @ known.T).argmax(axis=1)])


def test_without_personal_tastes_nothing_beats_popularity_even_by_cheating():
    cheats = {cheat.__name__: Learner("", cheat, False) for cheat in (blanks_first, by_heart)}
    results = cross_validate(shuffled(ANSWERS), LEARNERS | cheats, trials=2)
    for name, result in results.items():
        for metric in ("auc", "ndcg_at_10", "precision_at_5"):
            lead, margin = result.lead_over(results["popular"], metric)
            assert lead <= margin, (name, metric)
    assert results["blanks_first"].metrics["auc"] == results["popular"].metrics["auc"]
    assert "no recommender is clearly better" in words.verdict(results)


def test_with_personal_tastes_the_factor_models_win():
    results = cross_validate(ANSWERS, trials=0)
    found = {name: result.metrics for name, result in results.items()}
    assert min(found["als"]["auc"], found["factors"]["auc"]) > found["popular"]["auc"] + 0.1
    assert found["factors"][LOG_LOSS] < found["popular"][LOG_LOSS] - 0.1
    assert found["als"][LOG_LOSS] is None
    assert "has the highest AUC" in words.verdict(results)


def test_a_model_that_only_shifts_a_persons_scores_ties_with_popularity():
    def shifting(training, _settings, _seed):
        popular = LEARNERS["popular"].fit(training)
        return Scorer(lambda shown: popular.scores(shown) + (shown == 0).sum(axis=1)[:, None])

    learners = {"popular": LEARNERS["popular"], "shifting": Learner("", shifting, False)}
    popular, shifted = (each.metrics for each in cross_validate(ANSWERS, learners).values())
    for metric in ("auc", "precision_at_5", "precision_at_10", "ndcg_at_10"):
        assert shifted[metric] == pytest.approx(popular[metric])


def test_tuning_and_fitting_never_see_the_fold_that_is_tested():
    number_in_bits = np.arange(1, 61)[:, None] >> np.arange(7) & 1
    answers = np.hstack([number_in_bits, np.ones((60, 5)), np.zeros((60, 5))])
    fitted, steps = [], []

    def spy(training, settings, _seed):
        fitted.append({int(row[:7] @ 2 ** np.arange(7)) for row in training})
        popular = LEARNERS["popular"].fit(training)
        return Scorer(lambda shown: popular.scores(shown) * (1 if settings["way"] > 1 else -1))

    learner = Learner("", spy, False, {"way": Setting(0.9, 0.8, 100.0)})
    [result] = cross_validate(
        answers, {"spy": learner}, trials=3, progress=lambda *step: steps.append(step)
    ).values()
    assert len(fitted) == 5 * 4
    finals = fitted[3::4]
    assert all(people <= finals[n // 4] for n, people in enumerate(fitted))
    everyone = set(range(1, 61))
    assert sorted(person for each in finals for person in everyone - each) == sorted(everyone)
    assert all(settings["way"] > 1 for settings in result.settings)
    assert steps == [(done, 20) for done in range(1, 21)]


def test_a_run_repeats_itself_whatever_else_is_compared():
    als = LEARNERS["als"]
    first = cross_validate(ANSWERS[:60], {"als": als}, trials=2)
    both = {"other": LEARNERS["popular"], "als": als}
    assert cross_validate(ANSWERS[:60], both, trials=2)["als"].metrics == first["als"].metrics


def test_each_yes_is_hidden_once_in_fifths_and_thirteen_answers_are_shown():
    random = np.random.default_rng(0)
    fifths = np.array(fifths_of_yeses(ANSWERS, random))
    assert np.array_equal(fifths.sum(axis=0), ANSWERS == 1)
    assert np.ptp(fifths.sum(axis=2), axis=0).max() == 1
    given, shown = ((~np.isnan(x)).sum(axis=1) for x in (ANSWERS, few_answers(ANSWERS, random)))
    assert np.array_equal(shown, np.minimum(given, 13))


def test_the_metrics_on_a_worked_example():
    scores = np.array([[0.9, 0.8, 0.5, 0.5, 0.1, 1.0]])
    answers = np.array([[1, 0, 1, 0, 0, np.nan]])
    yes, no = answers == 1, answers == 0
    assert metrics.auc(scores[None], yes, no) == pytest.approx([4.5 / 6])
    items, filled = metrics.top_lists(scores[None], yes, no, np.array([[0, 0, 0.2, 0.1, 0, 0]]))
    assert items[filled].tolist() == [0, 1, 3, 2, 4]
    hits = np.take_along_axis(yes, items, axis=1)
    assert (metrics.precision(hits, 5), metrics.precision(hits, 10)) == (0.4, 0.2)
    ideal = 1 + 1 / np.log2(3)
    assert metrics.ndcg(hits, np.array([2])) == pytest.approx([(1 + 1 / np.log2(5)) / ideal])
    correlation = np.eye(6)
    correlation[[0, 1, 0, 5], [1, 0, 5, 0]] = 0.5
    assert metrics.diversity(items, filled, correlation) == pytest.approx([0.95])
    loss = -np.log([0.9, 0.2, 0.5, 0.5, 0.9]).mean()
    assert metrics.log_loss(scores, answers, yes | no) == pytest.approx([loss])
