"""One contract for every learned recommender, and what is particular to some."""

import pickle
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from tests.support.tastes import with_tastes
from webshop.recommenders.learned import LEARNERS

ANSWERS = with_tastes(300, 12, unasked=0.2)
NEWCOMERS = np.vstack([np.full(12, np.nan), np.ones(12), np.zeros(12), ANSWERS[:5]])
every_learner = pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)


def with_first_item(value):
    return np.where(np.arange(12) == 0, value, ANSWERS)


TABLES = {
    "ordinary": ANSWERS,
    "an item nobody answered": with_first_item(np.nan),
    "an item everyone does": with_first_item(1),
    "an item twice": with_first_item(ANSWERS[:, 1:2]),
    "all yes": np.ones((30, 12)),
    "all no": np.zeros((30, 12)),
    "no answers": np.full((30, 12), np.nan),
    "one person": ANSWERS[:1],
}


@every_learner
@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_any_table_gives_anyone_a_score_for_every_item(learner, table):
    table, newcomers = table.copy(), NEWCOMERS.copy()
    table.flags.writeable = newcomers.flags.writeable = False
    scores = learner.fit(table).scores(newcomers)
    assert scores.shape == NEWCOMERS.shape and np.isfinite(scores).all()
    assert not learner.gives_probabilities or ((scores > 0) & (scores < 1)).all()


@every_learner
def test_someone_with_no_answers_gets_the_popular_items_first(learner):
    [scores] = learner.fit(ANSWERS).scores(NEWCOMERS[:1])
    assert np.corrcoef(scores, np.nanmean(ANSWERS, axis=0))[0, 1] > 0.9


@every_learner
def test_the_same_seed_gives_the_same_scores_alone_or_in_company(learner):
    first, second = (learner.fit(ANSWERS, seed=3) for _ in range(2))
    assert np.array_equal(first.scores(NEWCOMERS), second.scores(NEWCOMERS))
    alone = np.vstack([first.scores(row[None]) for row in NEWCOMERS])
    assert alone == pytest.approx(first.scores(NEWCOMERS), abs=1e-4)


@every_learner
def test_unasked_is_not_no(learner):
    table = ANSWERS.copy()
    table[:, 0] = np.where(np.arange(300) < 75, 1, np.nan)  # few were asked, and all said yes
    table[:, 1] = np.arange(300) % 2
    scores = learner.fit(table).scores(np.where(np.arange(12) < 2, np.nan, ANSWERS)).mean(axis=0)
    assert scores[0] > scores[1]


@pytest.mark.parametrize("name", ["als", "factors"])
def test_a_no_speaks_against_similar_items(name):
    person = np.full((2, 12), np.nan)
    person[:, 3], person[1, 0] = 1, 0
    unasked, said_no = LEARNERS[name].fit(ANSWERS).scores(person)
    assert said_no[11] < unasked[11]


def test_stored_fields_score_with_numpy_alone():
    models = [learner.fit(ANSWERS) for learner in LEARNERS.values()]
    stored = [(type(model), asdict(model), NEWCOMERS, model.scores(NEWCOMERS)) for model in models]
    script = (
        "import pickle, sys, numpy\n"
        "for kind, fields, answers, scores in pickle.load(sys.stdin.buffer):\n"
        "    assert numpy.allclose(kind(**fields).scores(answers), scores)\n"
        "assert not {'scipy', 'pandas', 'implicit', 'optuna', 'flask'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(stored), check=True)


def test_als_scores_a_newcomer_as_implicit_would():
    model = LEARNERS["als"].fit(ANSWERS, {"factors": 3, "yes_weight": 2.0, "regularisation": 4.0})
    with threadpool_limits(1):
        library = AlternatingLeastSquares(3, regularization=4.0, alpha=2.0)
    library.item_factors = model.vectors.astype(np.float32)
    person = np.nan_to_num(ANSWERS[:1])
    vector = library.recalculate_user(0, csr_matrix(person))
    assert model.scores(person)[0] == pytest.approx(model.vectors @ vector, abs=1e-4)


def test_factors_recovers_the_item_vectors_and_its_chances_come_true():
    answers = with_tastes(6000, 12, unasked=0.3)
    hardly_shrunk = {"factors": 2, "shrinkage": 0.03, "prior_people": 3.0}
    model = LEARNERS["factors"].fit(answers[:3000], hardly_shrunk)
    angle = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    true = np.cos(angle[:, None] - angle) * 1.3**2 / (1.3**2 + 1)
    assert model.vectors @ model.vectors.T == pytest.approx(true, abs=0.08)

    shown = np.where(np.arange(12) % 2, answers[3000:], np.nan)
    assert np.corrcoef((model.tastes(shown) @ model.vectors[1]), shown[:, 1] == 1)[0, 1] > 0.4
    chances, given = model.scores(shown)[:, ::2], answers[3000:, ::2]
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        band = (low <= chances) & (chances < low + 0.2)
        assert np.nanmean(given[band]) == pytest.approx(chances[band].mean(), abs=0.03)
