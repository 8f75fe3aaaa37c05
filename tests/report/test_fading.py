"""Ratings against time, on generated ratings whose slopes are known."""

import pytest
from statsmodels.formula.api import ols
from threadpoolctl import threadpool_limits

from tests.support.ratings import fitted, ratings
from webshop.analysis.report.sentences import about_fading


@threadpool_limits.wrap(limits=1)
def test_it_is_the_regression_with_every_intercept_written_out():
    table = ratings(0, households=60)
    done = table[table["since"] > 0]
    fit = ols("rating ~ since + C(participant_id) + measure_id", done).fit()
    assert fitted(table).slope.estimates["time"].value == pytest.approx(fit.params["since"])


@pytest.mark.parametrize(
    ("high", "low", "said"),
    [
        (-0.2, 0.2, "Both regressed toward the mean"),
        (-0.3, -0.1, "not clear that both moved toward the mean"),
        (-0.15, -0.15, "the lower it was rated"),
        (0.1, -0.1, "drew apart"),
    ],
)
def test_known_slopes_are_recovered_and_put_into_words(high, low, said):
    found = fitted(ratings(1, high, low, households=1500))
    own = found.by_standing.estimates
    assert [own["high"].value, own["low"].value] == pytest.approx([high, low], abs=0.03)
    assert said in about_fading(found)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda table: table[table["participant_id"] < 20], "Too few households"),
        (lambda table: table.assign(since=0), "Too few households"),
        (lambda table: table.assign(since=2), "vary too little"),
        (lambda table: table.assign(rating=3), "vary too little"),
    ],
)
def test_ratings_that_give_no_slope_say_why(change, why):
    found = fitted(change(ratings(0)))
    assert all(why in str(each) for each in (found.slope, found.steps, found.by_standing))
