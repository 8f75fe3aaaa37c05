"""Training on the desk, in a process of its own."""

from io import BytesIO

import pytest

from tests.space.population import Population, as_csv
from tests.support.desk import researcher

pytestmark = pytest.mark.slow


def test_the_desk_trains_on_a_table_and_says_what_the_site_lacks(site):
    desk = researcher(site).open("/desk/space").press("train").wait()
    assert "too little to learn a space from: 0 households" in desk.text
    table = (BytesIO(as_csv(Population(0.9).table(200))), "survey.csv")
    desk.follow("Continue").press("train-on-table", file=table).wait()
    assert "Version 1 is learnt from 200 people in survey.csv" in desk.text
    assert "New studies get version 1" in desk.follow("Continue").text
    assert "ann" in site.run("log").split("trained the latent space")[0].splitlines()[-1]
