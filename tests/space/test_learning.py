"""What a trained space is worth, to households with known tastes."""

import numpy as np
import pytest
from msgspec.structs import replace

from tests.space.population import (
    CATALOGUE,
    MEASURES,
    PRIOR,
    STOCK,
    Method,
    Population,
    dimensions,
    stock_with,
)
from webshop.catalogue.scale import starting_scale
from webshop.recommenders.learned.from_prior import corrected, held_out_losses
from webshop.recommenders.space import space_for


def trained(evidence):
    return corrected(PRIOR, evidence.answers, evidence.said)


@pytest.mark.parametrize("method", [Method(40), Method(13, ratings=15, shop=True)])
def test_training_improves_prediction_and_lists_and_keeps_room_to_diversify(method):
    population = Population(0.6)
    judge, evidence = population.judges(200), population.evidence(600, method)
    model = trained(evidence)
    loss, liking = judge(stock_with(model)) - judge(STOCK)
    assert loss < -0.005 and liking > 0.03
    assert dimensions(model.vectors) > dimensions(PRIOR.vectors)
    before, after = held_out_losses(PRIOR, evidence.answers, evidence.said)
    assert after < before


def test_where_the_attributes_are_right_the_space_hardly_moves():
    population = Population(0)
    judge, evidence = population.judges(200), population.evidence(100, Method(40))
    loss, liking = judge(stock_with(trained(evidence))) - judge(STOCK)
    assert loss < 0.002 and liking > -0.01


def test_a_space_that_only_learnt_the_shops_bias_is_found_to_be_worse():
    evidence = Population(0).evidence(600, Method(13, ratings=15, shop=True))
    before, after = held_out_losses(PRIOR, evidence.answers, evidence.said)
    assert after > before


def test_without_answers_it_is_the_attribute_space():
    model = trained(Population(0.6).evidence(0, Method(40)))
    assert model.threshold == pytest.approx(PRIOR.threshold, abs=0.001)
    assert model.vectors @ model.vectors.T == pytest.approx(
        PRIOR.vectors @ PRIOR.vectors.T, abs=0.02
    )


def test_being_passed_over_in_sets_does_not_make_a_measure_rare():
    evidence = Population(0.6).evidence(30, Method(13, choices=True))
    alone = corrected(PRIOR, evidence.answers, evidence.answers)
    assert (trained(evidence).threshold == alone.threshold).all()


def test_a_measure_that_is_added_later_is_placed_near_its_like():
    stock = stock_with(trained(Population(0.6).evidence(200, Method(40))))
    twin = replace(CATALOGUE.by_id["kettle"], id="twin")
    larger = replace(CATALOGUE, measures=(*CATALOGUE.measures, twin))
    space = space_for(larger, starting_scale(larger), stock.learnt)
    assert space.model.vectors[:-1] == pytest.approx(stock.space.model.vectors)
    to_twin = space.distances[-1, :-1]
    assert to_twin[MEASURES.index("kettle")] <= np.quantile(to_twin, 0.1)
    assert space.popularity["twin"] == pytest.approx(space.popularity["kettle"], abs=0.2)
