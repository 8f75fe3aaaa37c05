"""Planning against the textbook, on the desk, and the report's error rates in small."""

import re
import runpy
from math import sqrt

import numpy as np
import pytest
from scipy.stats import norm
from statsmodels.stats.power import TTestIndPower, TTestPower

from tests.support.desk import design_file, researcher, two_arms
from tests.support.programs import PROJECT, wait_for
from webshop.simulation.planning import power
from webshop.simulation.respondent import LOADING

pytestmark = pytest.mark.slow


def score_moments(shift, correlation=0.0):
    """The mean and variance of four 7-point ratings' mean, and its covariance between trials."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    weights, cuts = weights / weights.sum(), (np.arange(1, 7) - 3.5) * 5 / 7

    def above(mean, variance):
        return norm.sf(cuts, LOADING * mean[:, None], sqrt(1 - LOADING**2 * variance))

    chances = above(shift + nodes, 1)
    rating, square = chances.sum(axis=1), chances @ (2 * np.arange(1, 7) - 1)
    mean = weights @ rating
    steady = above(shift + sqrt(correlation) * nodes, correlation).sum(axis=1)
    variance = weights @ (rating**2 + (square - rating**2) / 4) - mean**2
    return mean, variance, weights @ steady**2 - mean**2


@pytest.mark.parametrize("within", [False, True])
def test_two_groups_need_what_the_textbook_says(local_site, within):
    sections = {
        "analysis": {"primary_outcome": "perceived_effort_score"},
        "assignment": {"within_subjects": within},
    }
    local_site.run("study", "create", design_file(local_site, "s", edit=two_arms, **sections))
    options = ["--effect=descending:perceived_effort=0.3", "--careless=0", "--consistency=0.5"]
    said = local_site.run("power", "s", *options)
    (low, variance, shared), (high, other, _) = score_moments(0, 0.5), score_moments(0.3)
    for goal in (80, 90):
        if within:
            d = (high - low) / sqrt(variance + other - 2 * shared)
            expected = TTestPower().solve_power(d, alpha=0.05, power=goal / 100) / 0.95**5
        else:
            d = (high - low) / sqrt((variance + other) / 2)
            expected = 2 * TTestIndPower().solve_power(d, alpha=0.05, power=goal / 100) / 0.95**3
        size, least, most = map(int, re.search(rf"{goal}% +(\d+) +(\d+) to (\d+)", said).groups())
        print(f"within={within} {goal}%: {size} ({least} to {most}); textbook {expected:.0f}")
        assert least <= expected <= most and size == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("size", [0, 0.01])
def test_it_says_when_no_size_will_do(local_site, tmp_path, size):
    effect, out = f"--effect=tailored:perceived_effort={size}", tmp_path / "plan.html"
    said = local_site.run("power", "tailoring", effect, "--out", out)
    assert "No study of up to 50,000 households" in said
    assert "over 50,000" in out.read_text("utf-8")


def test_a_design_with_an_intake_is_planned_for_its_primary_outcome(local_site, monkeypatch):
    monkeypatch.setattr(power, "SHOPS", (1,))  # the least pool, for speed
    local_site.run("study", "create", "rating-support")
    said = " ".join(local_site.run("power", "rating-support", "--effect=tags:noise=-0.7").split())
    assert re.search(r"About \d+ households must consent.* change between two ratings", said)
    assert "0.50 times as much noise" in said and "latent space is not learnt" in said


def test_the_desk_plans_a_study_with_real_participants_and_leaves_it_alone(site):
    site.visitor().consent().answer()
    before = site.export()
    desk = researcher(site).open("/desk/studies/tailoring/power").press("plan")
    wait_for(lambda: not desk.open(desk.url).page.select("[data-running]"), 300)
    verdict = re.search(r"About \d+ households must consent", desk.text)[0]
    assert verdict in desk.follow("Open it").text
    assert "This is a simulation" in desk.text and "5% stop at each step" in desk.text
    assert desk.page.img["src"].startswith("data:image/svg")
    assert site.export() == before


def test_a_few_studies_recover_the_originals_effects_and_find_few_false_ones():
    """The margins are about three Monte Carlo errors. benchmarks/recovery.py measures closely."""
    measure = runpy.run_path(PROJECT / "benchmarks/recovery.py")["measure"]
    estimates, _ = measure("original-500", 40)
    assert (estimates["studies"] == 40).all()
    assert (estimates["bias"].abs() < 3.5 * estimates["bias mc"]).all(), estimates
    assert estimates["coverage"].mean() == pytest.approx(0.95, abs=0.04)
    for scenario in ("null-between", "null-within"):
        rejects = measure(scenario, 30)[1]["rejects"]
        assert rejects.filter(regex="regression|ranks").mean() == pytest.approx(0.05, abs=0.03)
        assert rejects.filter(like="Holm").mean() < 0.15
