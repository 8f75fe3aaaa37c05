"""Training as a job of the desk, and what a job's page says afterwards."""

from io import BytesIO

import pytest

from tests.space.population import Population, as_csv
from tests.support.desk import researcher
from webshop.jobs import background

pytestmark = pytest.mark.slow


def test_the_desk_trains_on_a_table_and_says_what_the_site_lacks(site):
    desk = researcher(site).open("/desk/space").press("train").wait()
    assert "too little to learn a space from: 0 households" in desk.text
    table = (BytesIO(as_csv(Population(0.9).table(200))), "survey.csv")
    desk.follow("Continue").press("train-on-table", file=table).wait()
    assert "Version 1 is learnt from 200 people in survey.csv" in desk.text
    assert "New studies get version 1" in desk.follow("Continue").text
    assert "ann" in site.run("log").split("trained the latent space")[0].splitlines()[-1]


def test_only_a_job_that_leaves_a_file_says_that_it_was_deleted(local_site, monkeypatch):
    monkeypatch.setattr(background, "WATTNEXT", ("true",))  # quicker to run the job here
    local_site.visitor().consent().answer()
    desk = researcher(local_site).open("/desk/scale").press("recalibrate")
    local_site.run("run-job", 1)
    assert "deleted" not in desk.open(desk.url).text and desk.follow("Continue").step == "scale"
    desk.open("/desk/studies/tailoring/export").press("export")
    local_site.run("run-job", 2)
    next((local_site.settings.instance / "exports").glob("*.zip")).unlink()
    assert "since been deleted" in desk.open(desk.url).text
