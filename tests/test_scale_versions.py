import numpy as np
import pytest
from msgspec.structs import replace
from sqlalchemy import update

import rasch
from webshop.catalogue import Catalogue, builtin_catalogue
from webshop.catalogue.scale import Scale
from webshop.designs import BUILTIN
from webshop.models.database import db, transaction
from webshop.models.participants import Participant
from webshop.studies.fitting import learn
from webshop.studies.intake import intake_answers

CATALOGUE = builtin_catalogue()
IDS = list(CATALOGUE.by_id)
ON_PEOPLE = ["--ability-mean", "0", "--ability-sd", "1.2"]


def learnt_from(site):
    with site.app.app_context():
        return intake_answers(CATALOGUE)


def published(folder, rows):
    path = folder / "published.csv"
    path.write_text("\n".join(["Table 2", "", "Measure ID;Difficulty;Std. Error", *rows]), "utf-8")
    return path


@pytest.mark.parametrize("seed", range(3))
def test_500_households_bring_an_error_of_1_logit_under_0_45(seed):
    rng, true = np.random.default_rng(seed), np.linspace(-4, 4, 79)
    error = rng.normal(size=79)
    start = true + error / np.sqrt(np.mean(error**2))
    answers = rasch.simulate(rng.normal(0, 1.3, 500), true, rng)
    asked = np.zeros(answers.shape, bool)
    for row in asked:
        row[rasch.stratified(start, 13, rng)] = True
    base = Scale(dict(zip(IDS, start, strict=True)), dict.fromkeys(IDS, 1.0), 1.0, provisional=True)
    scale = learn(base, rasch.Responses(tuple(IDS), asked, asked & (answers == 1)))
    assert np.sqrt(np.mean((list(scale.difficulty.values()) - true) ** 2)) <= 0.45
    assert scale.ability_sd == pytest.approx(1.3, abs=0.15)
    assert not scale.provisional


def test_it_learns_only_from_each_real_households_first_intake(site):
    site.run("study", "create", "tailoring", "--name", "second", "--open")
    site.visitor().consent().answer("yes")
    with site.app.app_context(), transaction():
        db.session.execute(update(Participant).values(simulated=True))
    site.visitor().consent()
    twice = site.visitor().consent()
    twice.consent(study="second").answer(["no"] * 10 + ["na"] * 3)
    twice.choose(already=twice.offered[:20])
    twice.open("/s/tailoring").answer("yes")
    responses = learnt_from(site)
    assert (responses.answered.tolist(), responses.score.tolist()) == ([10], [0])


def test_a_new_version_shows_what_moved_and_only_following_studies_take_it(site, tmp_path):
    design = BUILTIN["tailoring"].read_text().replace("scale = false", "scale = true")
    (tmp_path / "following.toml").write_text(design)
    site.run("study", "create", tmp_path / "following.toml", "--open")
    assert "nothing to learn" in site.run("scale", "recalibrate", succeeds=False)
    midway = site.visitor().consent(study="following")
    for _ in range(3):
        site.visitor().consent().answer("no")

    output = site.run("scale", "recalibrate")
    assert "version 2: learnt from 3 household(s) and version 1 (provisional)" in output
    assert abs(float(output.splitlines()[4].split()[-1])) > 0.1
    assert "no new answers" in site.run("scale", "recalibrate", succeeds=False)
    assert site.run("scale", "show", 2) == output
    assert [line.split("; ")[1] for line in site.run("scale", "list").splitlines()] == [
        "used by tailoring",
        "used by advice, following",
    ]

    midway.answer()
    for study in ("tailoring", "following"):
        site.visitor().consent(study=study).answer()
    assert {row["scale_version"] for row in site.export()["participants"]} == {"1"}
    following = site.export("following")
    assert [row["scale_version"] for row in following["participants"]] == ["1", "2"]
    assert len(following["measures"]) == 2 * 79
    assert "and version 1" in site.run("scale", "recalibrate")  # never from a learnt version


def test_an_imported_scale_orders_new_studies_and_becomes_the_prior(site, tmp_path):
    rows = [f"{name};{n / 10 - 4:.2f};(0,2)".replace(".", ",") for n, name in enumerate(IDS)]
    rows = [row.replace(";-", ";\N{MINUS SIGN}") for row in ["Easy ones", *rows, "Note. N = 263"]]
    arguments = ["--ability-mean", "0.5", "--ability-sd", "1.2"]
    assert "provisional" not in site.run("scale", "import", published(tmp_path, rows), *arguments)
    site.run("study", "create", "tailoring", "--name", "later", "--open")
    site.visitor().consent(study="later").answer("na")
    tables = site.export("later")
    assert (tables["measures"][0]["difficulty"], tables["measures"][0]["difficulty_se"]) == (
        "-4.0",
        "0.2",
    )
    [row] = tables["participants"]
    assert (row["ability"], row["ability_se"]) == ("0.5", "1.2")
    site.visitor().consent().answer()
    assert "and version 2" in site.run("scale", "recalibrate")


def test_new_prices_keep_what_was_imported_and_learnt(site, tmp_path, monkeypatch):
    rows = [f"{measure.id};{measure.difficulty / 2};NA" for measure in CATALOGUE.measures]
    site.run("scale", "import", published(tmp_path, rows), *ON_PEOPLE)
    site.visitor().consent().answer()
    site.run("scale", "recalibrate")
    site.run("study", "create", "tailoring", "--name", "before")
    repriced = Catalogue(CATALOGUE.measures, replace(CATALOGUE.homes, export_price=0.1))
    monkeypatch.setattr("webshop.studies.versions.builtin_catalogue", lambda: repriced)
    site.run("study", "create", "tailoring", "--name", "after")
    before, after = (site.export(name)["measures"] for name in ("before", "after"))
    assert [row["difficulty"] for row in after] == [row["difficulty"] for row in before]
    site.visitor().consent().answer()
    assert "and version 5" in site.run("scale", "recalibrate")
    assert "\n5: imported from published.csv, with an SE" in site.run("scale", "list")


def test_a_faulty_import_lists_its_faults_by_row_and_changes_nothing(local_site, tmp_path):
    rows = ["unicorn;1;", f"{IDS[1]};hard;", f"{IDS[1]};1;0", *(f"{name};0;" for name in IDS[2:])]
    output = local_site.run(
        "scale", "import", published(tmp_path, rows), *ON_PEOPLE, succeeds=False
    )
    for fault in (
        f"1 measure(s): {IDS[0]}",
        "row 4",
        "row 5, column 'Difficulty'",
        "twice",
        "'Std. Error'",
    ):
        assert fault in output
    assert len(local_site.run("scale", "list").splitlines()) == 1


def test_easiness_is_not_taken_for_difficulty(local_site, tmp_path):
    path = published(tmp_path, [f"{m.id};{-m.difficulty};" for m in CATALOGUE.measures])
    assert "not easiness" in local_site.run("scale", "import", path, *ON_PEOPLE, succeeds=False)
