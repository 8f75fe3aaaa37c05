"""Traits that drive each other, and behaviour."""

import msgspec
import numpy as np
import pytest

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import Scale
from webshop.cli.simulate import ORIGINAL
from webshop.designs import BUILTIN, read_design
from webshop.errors import UserError
from webshop.recommenders.listing import Stock
from webshop.simulation.assumptions import Assumptions, read_assumptions
from webshop.simulation.effects import Paths
from webshop.simulation.respondent import Population, Respondent

DESIGN = read_design(BUILTIN["tailoring"])
TAILORED = DESIGN.arm("tailored-ascending")


def test_traits_keep_a_variance_of_one_and_pass_an_arms_effect_on():
    effects = [*ORIGINAL, "perceived_effort:choice_satisfaction=-0.2"]
    paths = Paths(DESIGN, read_assumptions(DESIGN, {}, effects).effects)

    def traits(noise):
        return np.array(list(paths.values(TAILORED, noise)[0].values()))

    means = traits(np.zeros(3))
    mixing = np.array([traits(unit) - means for unit in np.eye(3)])
    covariance = mixing.T @ mixing
    assert means == pytest.approx([-0.44, 0.44 * 0.767, 0.44 * (0.767 * 0.746 + 0.2)])
    assert np.diag(covariance) == pytest.approx(1)
    assert covariance[0, 1:] == pytest.approx([-0.767, -0.767 * 0.746 - 0.2])


def test_the_trait_that_is_rated_is_the_one_that_drove_the_choices():
    difficulty = {f"m{n}": (-1.0) ** n for n in range(60)}
    effects = ["perceived_support:chosen=0.4", "perceived_support:difficulty=-1"]
    assumed = read_assumptions(DESIGN, {"careless": 0}, effects)
    population = Population(
        DESIGN, Stock(builtin_catalogue(), Scale(difficulty, {}, 1, True)), assumed
    )
    rows = []
    for number in range(500):
        person = Respondent(population, number)
        if chosen := person.choose(list(difficulty), TAILORED):
            scores = [scale.score(person.rate(scale, TAILORED)) for scale in DESIGN.scales[:2]]
            rows.append([*scores, len(chosen), np.mean([difficulty[m] for m in chosen])])
    effort, support = np.corrcoef(np.array(rows).T)[:2, 2:]
    assert support[0] > 0.3 and support[1] < -0.3
    assert effort == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (["perceived_effort:perceived_effort=0.1"], "circle"),
        ([*ORIGINAL, "choice_satisfaction:perceived_effort=0.1"], "circle"),
        (["perceived_effort:perceived_support=1.1"], "'perceived_support' would explain 121.0%"),
        ([*ORIGINAL, "perceived_effort:choice_satisfaction=-0.5"], "'choice_satisfaction' would"),
        (["chosen:perceived_effort=1"], "'chosen' is none of"),
    ],
)
def test_impossible_paths_are_refused(effects, message):
    with pytest.raises(UserError, match=message):
        read_assumptions(DESIGN, {}, effects)


def test_assumptions_stored_by_an_earlier_release_load():
    stored = '{"households":9,"effects":[{"who":"tailored","outcome":"chosen","size":0.5}]}'
    assert str(msgspec.json.decode(stored, type=Assumptions)).endswith("tailored:chosen=0.5")
