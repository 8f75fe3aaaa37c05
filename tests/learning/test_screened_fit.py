import numpy as np
import pytest
from msgspec.structs import replace

from tests.learning import households as sim
from webshop.studies.fitting import Refused, Screened, learn, learn_screened
from webshop.studies.scale_checks import check

BASE = sim.BASE
TRUTH = sim.true_difficulty(np.random.default_rng(0))


@pytest.fixture(scope="module")
def real():
    return sim.honest(1000, TRUTH, np.random.default_rng(1))


def screened(intake):
    return learn_screened(BASE, intake, intake.in_learning_design)


def with_difficulty(values, **changes):
    return replace(BASE, difficulty=dict(zip(BASE.difficulty, values, strict=True)), **changes)


@pytest.mark.parametrize(
    ("kind", "bursts", "fast"),
    [
        ("coin flips", True, False),
        ("coin flips", False, True),
        ("all yes", False, False),
        ("all no", False, False),
    ],
)
def test_as_many_scripts_as_households_do_not_drag_the_scale(real, kind, bursts, fast):
    rng = np.random.default_rng(2)
    intake = sim.arriving(real, sim.careless(kind, 1000), rng, bursts=bursts, fast=fast)
    clean = sim.error(learn(BASE, sim.intake(real)), TRUTH)
    learnt = screened(intake)
    check(learnt, BASE, BASE)
    assert sim.error(learnt.scale, TRUTH) < clean + 0.05 < sim.error(learn(BASE, intake), TRUTH)


def test_honest_households_are_kept_and_pass_as_they_arrive(real):
    present = BASE
    for count in (25, 100, 300, 1000):
        learnt = screened(sim.intake(real[:count]))
        check(learnt, BASE, present)
        present = learnt.scale
    assert learnt.kept.mean() > 0.98
    assert sim.error(present, TRUTH) < 0.7


def test_households_that_cannot_be_told_from_coin_flips_are_refused(real):
    rng = np.random.default_rng(3)
    intake = sim.arriving(real[:300], sim.careless("coin flips", 1000), rng, bursts=False)
    with pytest.raises(Refused, match="would still be careless"):
        check(screened(intake), BASE, BASE)


@pytest.mark.parametrize(
    ("scale", "reason"),
    [
        (replace(BASE, ability_sd=0.3), "SD of ability would be 0.30"),
        (replace(BASE, ability_sd=3), "SD of ability would be 3.00"),
        (replace(BASE, ability_mean=-2), "mean ability would be -2.00"),
        (with_difficulty(-sim.START), "correlate only -1.00"),
        (with_difficulty(sim.START * 2), "jump"),
    ],
)
def test_an_implausible_scale_is_refused(scale, reason):
    with pytest.raises(Refused, match=reason):
        check(Screened(scale, np.ones(1, bool), 0), BASE, BASE)


def test_a_jump_may_undo_a_dragged_version_but_not_make_one():
    sure = dict.fromkeys(BASE.se, 0.05)
    dragged, right = with_difficulty(sim.START / 4, se=sure), with_difficulty(TRUTH, se=sure)
    check(Screened(right, np.ones(1, bool), 0), BASE, dragged)
    with pytest.raises(Refused, match="jump"):
        check(Screened(dragged, np.ones(1, bool), 0), BASE, right)
