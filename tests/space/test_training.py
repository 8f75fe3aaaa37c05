"""Training and choosing a space, by command and on the desk."""

from io import BytesIO

import numpy as np
import pytest

from tests.space.population import CATALOGUE, MEASURES, Population, as_csv
from tests.support.desk import opened, researcher
from tests.support.rows import rows_of
from webshop.analysis.coding import Coding
from webshop.studies.table_evidence import table_evidence
from webshop.tables import read_table

ANSWERS = Population(0.9).table(200)
TABLE = as_csv(ANSWERS)
UNLEARNT, LEARNT = "Latent space: not learnt", "version 1, learnt from 200 people in survey.csv"


def long_form(answers, simulated=0):
    cells = np.argwhere(~np.isnan(answers))
    lines = (f"{p},{MEASURES[m]},{answers[p, m]:.0f},{simulated}\n" for p, m in cells)
    return ("participant_id,measure_id,answer,simulated\n" + "".join(lines)).encode()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "survey.csv").write_bytes(content)
        return tmp_path / "survey.csv"

    return save


def test_an_open_study_keeps_its_space_and_new_ones_get_the_chosen_one(site, saved):
    assert UNLEARNT in site.run("study", "create", "diversity", "--name", "old", "--open")
    assert UNLEARNT in site.run("study", "create", "diversity", "--name", "new")
    assert "Latent" not in site.run("study", "create", "calibration")
    assert "Version 1 is learnt from 200 people" in site.run("space", "train", saved(TABLE))
    assert LEARNT in site.run("study", "open", "new")
    assert LEARNT in site.run("log")
    site.visitor().consent(study="new").answer()
    assert site.export("new")["participants"][0]["space_version"] == "1"

    assert "Version 2" in site.run("space", "train", saved(as_csv(ANSWERS[1:])))
    assert UNLEARNT in site.run("space", "use", "attributes")
    assert UNLEARNT in site.run("study", "create", "choices", "--open")
    assert LEARNT in site.run("space", "use", "1")
    attributes, first, second = site.run("space", "list").splitlines()
    assert attributes.endswith("not learnt; used by old, choices")
    assert first.endswith("; used by new; new studies get this") and ";" not in second
    assert "no space version 3" in site.run("space", "use", "3", succeeds=False)


def test_the_same_table_again_makes_no_second_version(local_site, saved):
    first = local_site.run("space", "train", saved(TABLE))
    local_site.run("space", "use", "attributes")
    assert local_site.run("space", "train", saved(TABLE)) == first.partition("was made.\n")[2]
    assert local_site.run("space", "list").splitlines()[-1].endswith("new studies get this")


def test_the_sites_own_households_train_it(local_site):
    opened(local_site, "all", "calibration", steps=[{"kind": "questions", "count": 79}])
    local_site.visitor().consent(study="all").answer()
    said = local_site.run("space", "train", succeeds=False)
    assert "1 households of this site" in said and "1 on average, and it takes 25" in said
    assert "100 households in the design 'calibration', or 210 " in said
    copy_first_household(local_site, ANSWERS)
    assert "Version 1 is learnt from 201 households of this site" in local_site.run(
        "space", "train"
    )


def copy_first_household(site, answers):
    """Once for each row of answers. So many journeys would take long."""
    with rows_of(site) as rows, rows.connection as database:
        for table in ("household", "participant", "trial"):
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            own = ("id", "household_id", "participant_id", "number", "token", "browser_key")
            values = ", ".join(":n" if name in own else name for name in names)
            copy = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE id = 1"
            database.executemany(copy, [{"n": n + 2} for n in range(len(answers))])
        cells = np.argwhere(~np.isnan(answers)).tolist()
        database.executemany(
            "INSERT INTO answer (trial_id, measure_id, position, answer, unsure) "
            "VALUES (?, ?, 1, ?, 0)",
            [(p + 2, MEASURES[m], int(answers[p, m])) for p, m in cells],
        )


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ANSWERS[:9, ::-1], [m.upper().replace("-", "_") for m in MEASURES[::-1]]),
        as_csv(np.column_stack([ANSWERS[:9], np.zeros(9)]), [*MEASURES, "simulated"]),
        long_form(ANSWERS[:9]),
    ],
    ids=["other order and spelling", "a real export", "long"],
)
def test_columns_are_matched_by_id(saved, content):
    found = table_evidence(read_table(saved(content)), Coding(), (), CATALOGUE)
    cells = np.where(found.said.asked, found.said.yes, np.nan)
    assert np.array_equal(cells, ANSWERS[:9], equal_nan=True)
    assert not any("no measure has" in note for note in found.notes)


def test_unknown_and_lacking_columns_are_named(local_site, saved):
    said = local_site.run("space", "train", saved(as_csv(ANSWERS, ["tenant", *MEASURES[1:]])))
    assert "no measure has that id: tenant." in said
    assert f"placed by their attributes: {MEASURES[0]}." in said


SIMULATED = as_csv(np.column_stack([ANSWERS, np.arange(200) == 150]), [*MEASURES, "Simulated"])
REFUSED = {
    "has answers for 39 of the 79 measures": (as_csv(ANSWERS[:, :39], MEASURES[:39]), ()),
    "no measure has that id: q0, q1": (as_csv(ANSWERS, [f"q{n}" for n in range(79)]), ()),
    "for the measure kettle": (as_csv(ANSWERS, ["KETTLE", *MEASURES[1:]]), ()),
    "15.1 on average, and it takes 25": (as_csv(ANSWERS[:60]), ()),
    "not adaptive: 49, and it takes 50": (as_csv(Population(0.9).table(49, 79)), ()),
    "no better than the one from the attributes": (as_csv(Population(0).table(200)), ()),
    "holds simulated households": (SIMULATED, ("--ignore", "simulated", "--missing", "1")),
    "says its column 'simulated'": (long_form(ANSWERS, simulated=1), ()),
}


@pytest.mark.parametrize("said", REFUSED)
def test_a_table_that_is_refused_changes_nothing(local_site, saved, said):
    content, options = REFUSED[said]
    assert said in local_site.run("space", "train", saved(content), *options, succeeds=False)
    assert len(local_site.run("space", "list").splitlines()) == 1


def test_a_simulated_studys_own_export_is_refused(local_site, tmp_path):
    local_site.run("study", "create", "calibration")
    local_site.run("simulate", "calibration", "--households", 3)
    local_site.export("calibration")
    said = local_site.run("space", "train", tmp_path / "export/answers.csv", succeeds=False)
    assert "holds simulated households" in said


def test_commands_that_make_no_sense_are_refused(local_site):
    assert "you gave none" in local_site.run("space", "train", "--yes", "x", succeeds=False)
    for version in ("0", "latest", 2**40):
        assert "a version's number" in local_site.run("space", "use", version, succeeds=False)


def test_the_desk_says_which_space_a_study_has_and_goes_back(local_site, saved):
    local_site.run("study", "create", "diversity")
    desk = researcher(local_site).open("/desk/studies/diversity")
    assert UNLEARNT in desk.text and "100 households in a calibration study" in desk.text
    assert "not learnt" in desk.follow("See or train the space").text
    assert len(desk.page.select(".space-map circle")) == 79
    few = (BytesIO(as_csv(ANSWERS[:60])), "few.csv")
    assert "60 people in few.csv" in desk.press("train-on-table", file=few).refusal

    local_site.run("space", "train", saved(TABLE))
    assert LEARNT in desk.open("/desk/studies/diversity").text
    desk.press("open").open("/desk/space")
    assert "New studies get version 1" in desk.text
    assert "not learnt. It assumes" in desk.press("use").text
    assert LEARNT in desk.follow("diversity").text and "keeps it" in desk.text
    assert "Latent" not in desk.open("/desk/studies/tailoring").text
