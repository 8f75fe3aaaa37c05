import numpy as np
import pytest

import rasch

DIFFICULTY = np.linspace(-3, 3, 40)


def honest(count, rng):
    return rasch.simulate(rng.normal(0, 1.3, count), DIFFICULTY, rng, answers=7)


def regardless(count, chance_of_yes, rng):
    asked = honest(count, rng)
    return np.where(np.isnan(asked), np.nan, rng.random(asked.shape) < chance_of_yes)


def test_an_honest_sample_is_left_alone():
    chance = rasch.attentive(honest(1000, np.random.default_rng(0)), DIFFICULTY, 1.3)
    assert chance.mean() > 0.99


@pytest.mark.parametrize("chance_of_yes", [0, 0.3, 0.5, 0.7, 1])
def test_a_burst_is_found_and_its_neighbours_are_spared(chance_of_yes):
    rng = np.random.default_rng(1)
    table = np.vstack([honest(300, rng), regardless(200, chance_of_yes, rng), honest(300, rng)])
    chance = rasch.attentive(table, DIFFICULTY, 1.3)
    assert chance[300:500].mean() < 0.05
    assert np.delete(chance, np.s_[300:500]).mean() > 0.98


def test_the_chances_are_calibrated_where_coin_flips_are_spread_evenly():
    rng = np.random.default_rng(2)
    real = rng.random(4000) < 0.75
    table = np.where(real[:, None], honest(4000, rng), regardless(4000, 0.5, rng))
    chance = rasch.attentive(table, DIFFICULTY, 1.3)
    for group in (chance < 0.4, (chance >= 0.4) & (chance < 0.8), chance >= 0.8):
        assert real[group].mean() == pytest.approx(chance[group].mean(), abs=0.05)


def test_no_people_no_answers_and_bad_arguments():
    assert rasch.attentive(np.empty((0, 40)), DIFFICULTY).shape == (0,)
    assert 0.5 < rasch.attentive([np.nan] * 40, DIFFICULTY)[0] <= 1
    with pytest.raises(ValueError, match="block must be at least 1"):
        rasch.attentive([1] * 40, DIFFICULTY, block=0)
