"""`wattnext evaluate` and the desk's page, with all their tuning."""

import json
import subprocess
import sys
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pytest

from tests.support.desk import researcher
from tests.support.programs import shared
from tests.support.tastes import as_csv, shuffled, with_tastes
from webshop.analysis.evaluation.folds import cross_validate
from webshop.recommenders.learned import LEARNERS
from webshop.recommenders.learned.learner import Learner

pytestmark = pytest.mark.slow
ANSWERS = with_tastes(80, 10, unasked=0.1)
METRICS = {"auc", "precision_at_5", "precision_at_10", "ndcg_at_10", "diversity", "coverage"}


def evaluated(file, *options):
    command = [sys.executable, "-m", "webshop", "evaluate", file, "--json", *options]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


@pytest.fixture
def rebl():
    return np.genfromtxt(shared("data/rebl85_responses.csv"), delimiter=",", skip_header=1)


def test_on_rebl_the_factor_model_beats_popularity_and_tuned_implicit():
    found = evaluated(shared("data/rebl85_responses.csv"))
    for metric in ("auc", "ndcg_at_10"):
        assert found["factors"][metric] >= found["als"][metric] > found["popular"][metric]
    assert found["als"]["auc"] >= 0.838 and found["als"]["ndcg_at_10"] >= 0.597
    assert found["factors"]["log_loss_from_13"] <= 0.495
    assert found["popular"]["log_loss_from_13"] == pytest.approx(0.523, abs=0.003)
    assert found["rasch"]["log_loss_from_13"] == pytest.approx(0.510, abs=0.003)


@dataclass
class YesesOnly:
    """ALS as it is commonly run, with every blank as a no."""

    model: object

    def scores(self, answers):
        return self.model.scores(np.nan_to_num(answers))


def test_on_rebl_the_baselines_are_near_those_of_an_independent_trial(rebl):
    def train(answers, _settings, seed):
        settings = {"factors": 3, "regularisation": 1.0}
        return YesesOnly(LEARNERS["als"].fit(np.nan_to_num(answers), settings, seed))

    learners = {"popular": LEARNERS["popular"], "als": Learner("", train, False)}
    results = cross_validate(rebl, learners)
    for name, auc, ndcg in [("popular", 0.821, 0.566), ("als", 0.838, 0.597)]:
        assert results[name].metrics["auc"] == pytest.approx(auc, abs=0.01)
        assert results[name].metrics["ndcg_at_10"] == pytest.approx(ndcg, abs=0.02)


def test_on_shuffled_rebl_no_tuned_model_beats_popularity(rebl):
    results = cross_validate(shuffled(rebl))
    for name, result in results.items():
        for metric in ("auc", "ndcg_at_10"):
            lead, margin = result.lead_over(results["popular"], metric)
            assert lead <= margin, (name, metric)


def test_the_json_and_the_table_agree_however_the_file_was_saved(local_site, tmp_path):
    (plain := tmp_path / "plain.csv").write_bytes(as_csv(ANSWERS))
    padded = np.pad(ANSWERS[::-1], (0, 1), constant_values=np.nan)
    (french := tmp_path / "french.csv").write_bytes(as_csv(padded, ("non", "oui"), ";"))
    found = evaluated(plain)
    assert list(found) == list(LEARNERS)
    assert all(0 < each[metric] < 2 for each in found.values() for metric in METRICS)
    printed = local_site.run("evaluate", french, "--yes", "oui", "--no", "non")
    assert "no one answered them: item10" in printed and "±" in printed
    for name, each in found.items():
        row = [name, *(f"{each[key]:.3f}" for key in ("auc", "precision_at_5", "precision_at_10"))]
        assert " ".join(row) in " ".join(printed.split())
    assert not local_site.settings.instance.exists()


def test_the_desk_runs_it_once_and_keeps_only_the_result(site, tmp_path):
    def upload():
        file = (BytesIO(as_csv(ANSWERS)), "street.csv")
        return desk.open("/desk/evaluate").press("evaluate", file=file).url

    desk = researcher(site)
    job = upload()
    assert upload() == job
    assert "has the highest AUC" in desk.wait().page.main.text
    result = desk.client.get(f"{job}/result?download=1", buffered=True)
    assert "filename=recommenders-" in result.headers["Content-Disposition"]
    (same := tmp_path / "same.csv").write_bytes(as_csv(ANSWERS))
    expected = evaluated(same)["factors"]["auc"]
    assert f"<td>{expected:.3f}</td>" in result.text and "street.csv: 80 people" in result.text
    files = [path for path in site.settings.instance.rglob("*") if path.is_file()]
    assert not any(b"person79" in path.read_bytes() for path in files)
    assert [path.suffix for path in files if path.parent.name == "exports"] == [".html"]
