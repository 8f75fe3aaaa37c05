"""A researcher downloads the measures, edits them and uploads them."""

import csv
import io

import msgspec
import openpyxl
import pytest

from tests.support.advice import advised, follow_up, press, top
from webshop.analysis.scale_figures import stored_wright_map
from webshop.catalogue import BUILTIN_HOMES, builtin_catalogue
from webshop.catalogue.cells import REQUIRED
from webshop.catalogue.rows import FaultyMeasures
from webshop.catalogue.scale import Scale, starting_scale
from webshop.catalogue.upload import Upload, upload_from
from webshop.catalogue.writing import as_rows
from webshop.cli import main
from webshop.cli.catalogue import catalogue
from webshop.designs import BUILTIN
from webshop.models.site import MEASURES, site_value
from webshop.models.studies import materials
from webshop.studies import recalibrate
from webshop.studies.measures import use_measures
from webshop.studies.versions import all_scales
from webshop.tables import read_table

CATALOGUE = builtin_catalogue()
ROWS = list(as_rows(CATALOGUE).values())
NEW = ROWS[0] | {"id": "new"}
main.add_command(catalogue)


@pytest.fixture
def site(local_site, mailbox):
    return local_site.with_settings(smtp_url=mailbox.url, base_url="http://localhost")


def saved(folder, rows):
    with (folder / "own.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return folder / "own.csv"


def read(folder, rows):
    return upload_from(read_table(saved(folder, rows)), CATALOGUE.homes)


def upload(site, rows, succeeds=True):
    path = saved(site.settings.instance.parent, rows)
    return site.run("catalogue", "upload", path, "--yes", succeeds=succeeds)


def latest(site):
    with site.app.app_context():
        return materials(all_scales()[-1].id).scale


def import_scale(site, rows):
    rows = [{"id": row["id"], "difficulty": n / 100} for n, row in enumerate(rows)]
    path = saved(site.settings.instance.parent, rows)
    site.run("scale", "import", path, "--ability-mean", 1, "--ability-sd", 1)


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_a_download_uploads_without_changes(site, tmp_path, form):
    awkward = {"id": "0012", "title": "=1+1", "why": '- "€5"; één,\nof twee', "how_nl": "@home"}
    for name in ("builtin", "edited"):
        site.run("catalogue", "download", path := tmp_path / f"{name}.{form}")
        assert site.run("catalogue", "upload", path) == "No changes.\n"
        upload(site, [NEW | awkward | {"adoption_percent": ""}])
    if form == "csv":
        assert ",'=1+1," in path.read_text("utf-8")
    else:
        sheet = openpyxl.load_workbook(io.BytesIO(path.read_bytes())).active
        assert (sheet["D2"].value, sheet["D2"].data_type, sheet.freeze_panes) == ("=1+1", "s", "B2")
    assert "File exists" in site.run("catalogue", "download", path, succeeds=False)


def test_every_fault_is_listed_by_row_and_column(tmp_path):
    faults = [
        ("id", "two words", "only the letters"),
        ("id", "LIGHTS-OFF", "in row 2 too"),
        ("icon", "lightbolb", "did you mean 'lightbulb'"),
        ("end_uses", "lightning", "did you mean 'lighting'"),
        ("needs", "bath, moat", "'moat'"),
        ("avoid_when", "wet", "cold, damp, bills or frail"),
        ("tenants", "", "must be filled in"),
        ("share", "", "because end_uses is"),
        ("share", "20", "write 0.2"),
        ("cost_high", "4", "at least cost_low"),
        ("difficulty", "96", "from -10 to 10"),
        ("difficulty_sd", "0", "from 0.01"),
        ("title_nl", "x" * 121, "may have 120"),
    ]
    row = ROWS[0] | {"cost_low": "5", "cost_high": "5"}
    rows = [row | {"id": f"m{n}", column: cell} for n, (column, cell, _) in enumerate(faults)]
    with pytest.raises(FaultyMeasures) as raised:
        read(tmp_path, [row, *rows])
    for n, (said, (column, _, words)) in enumerate(zip(raised.value.faults, faults, strict=True)):
        assert f"row {n + 3}: column {column} " in said and words in said


@pytest.mark.parametrize(("count", "last"), [(200, "more faults"), (2001, "may have 2,000")])
def test_limits(tmp_path, count, last):
    with pytest.raises(FaultyMeasures) as raised:
        read(tmp_path, [NEW] * count)
    assert last in raised.value.faults[-1] and len(raised.value.faults) <= 101


def test_a_few_columns_typed_loosely_are_enough(tmp_path):
    typed = {"category": "Hot water", "difficulty": "-1,5", "End uses": "Shower, bath,shower"}
    row = {name: NEW[name] for name in REQUIRED} | typed | {"share": "7%", "warnings": "Hot!"}
    found = read(tmp_path, [row])
    [m] = found.measures
    assert (m.category, m.icon, m.end_uses) == ("hot-water", "shower-head", ("shower", "bath"))
    assert (m.difficulty, m.difficulty_sd, m.share, m.cost_high) == (-1.5, 1, 0.07, 0)
    assert [note.startswith("Safety") for note in found.notes] == [True, True, False, False]
    assert "did you mean 'warning'" in found.notes[-1]
    assert msgspec.json.decode(msgspec.json.encode(found), type=Upload) == found


def test_the_preview_and_a_faulty_file_change_nothing(site, tmp_path):
    rows = [ROWS[1] | {"warning": "", "avoid_when": "cold"}, NEW | {"how_nl": ""}, *ROWS[2:]]
    preview = site.run("catalogue", "upload", saved(tmp_path, rows), succeeds=False)
    for words in (
        "Added new",
        "Removed lights-off",
        "avoid_when: 'cold damp bills' becomes 'cold'",
        "lose their warning: windows-shut.",
        "kept them from: windows-shut.",
        "did not: windows-shut (warning_nl).",
        "is blank: new.",
        "get these measures: advice.",
        "opened with: tailoring.",
    ):
        assert words in preview
    assert "row 3" in upload(site, [NEW, NEW], succeeds=False)
    assert latest(site) == starting_scale(CATALOGUE)


def test_measures_and_homes_must_suit_each_other_and_reset_goes_back(site, tmp_path):
    moat = tmp_path / "moat.toml"
    moat.write_text(BUILTIN_HOMES.read_text("utf-8") + "\n[features.moat]\nshare = 0.1\n", "utf-8")
    rows = [NEW | {"needs": "moat"}]
    assert "'moat'" in upload(site, rows, succeeds=False)
    site.run("homes", "import", moat)
    upload(site, rows)
    assert "features.moat" in site.run("homes", "import", BUILTIN_HOMES, succeeds=False)
    with site.app.app_context():
        previewed = msgspec.json.decode(site_value(MEASURES), type=Upload)
    assert "has 79 measure(s)" in site.run("catalogue", "reset", "--yes")
    site.run("homes", "import", BUILTIN_HOMES)
    with site.app.app_context():
        assert site_value(MEASURES) is None
        with pytest.raises(FaultyMeasures, match="moat"):
            use_measures(previewed)


def test_an_import_survives_removal_but_not_addition(site):
    import_scale(site, ROWS)
    assert "is kept" in upload(site, ROWS[1:3])
    assert latest(site).difficulty == {ROWS[1]["id"]: 0.01, ROWS[2]["id"]: 0.02}
    assert "give way" in upload(site, [NEW, *ROWS[1:3]])
    assert latest(site).difficulty[ROWS[1]["id"]] == float(ROWS[1]["difficulty"])


def test_a_learnt_scale_has_figures_and_takes_in_new_measures(site):
    for reply in ("yes", "no", "no"):
        site.visitor().consent().answer(reply)
    site.run("scale", "recalibrate")
    learnt = latest(site)
    answered = [measure for measure, count in learnt.answers.items() if count]
    assert learnt.infit.keys() == learnt.outfit.keys() == set(answered)
    drawn = stored_wright_map(learnt)
    assert (drawn.assumed, sum(band.people for band in drawn.bands)) == (False, 3)

    rows = [row | {"question": "Well?"} if row["id"] == answered[0] else row for row in ROWS]
    assert "Added measures join it" in upload(site, [*rows, NEW])
    assert latest(site).difficulty == learnt.difficulty | {"new": -3.62}
    assert latest(site).infit.keys() == set(answered[1:])
    rows = [row | {"difficulty": "0"} for row in rows]
    assert "give way" in upload(site, [*rows, NEW | {"id": "newer"}])
    assert not latest(site).abilities


def test_an_upload_during_a_recalibration_stands(site, tmp_path, monkeypatch):
    def meanwhile(*_):
        use_measures(read(tmp_path, [NEW]))
        return {}

    site.visitor().consent().answer()
    monkeypatch.setattr(recalibrate, "learn_follow_through", meanwhile)
    assert "changed meanwhile" in site.run("scale", "recalibrate", succeeds=False)
    assert list(latest(site).difficulty) == ["new"]


def test_a_scale_without_households_maps_its_assumed_distribution():
    stored = '{"difficulty":{"a":5.1},"se":{"a":1},"ability_sd":1,"provisional":true}'
    bands, assumed = stored_wright_map(msgspec.json.decode(stored, type=Scale))
    assert assumed and bands[0] == (5, 0, ["a"])
    assert {band.centre: band.people for band in bands}[0] == pytest.approx(0.0995, abs=1e-4)
    assert sum(band.people for band in bands) == pytest.approx(1, abs=0.002)


def test_a_household_goes_on_after_its_measures_are_removed(site, mailbox):
    visitor = advised(site, email="ann@example.org")
    press(visitor, "", add=top(visitor)[:2])
    upload(site, [NEW])
    later = follow_up(site, mailbox).answer("done").follow("Choose my next")
    assert later.offered == ["new"]
    plan = press(later, "", add=["new"])
    assert plan.page.select_one("#progress") and NEW["title"] in plan.text
    assert len(site.export("advice")["choices"]) == 3


@pytest.mark.parametrize("count", [1, 5, 500])
def test_the_site_works_with_any_number(site, mailbox, tmp_path, count):
    rows = [ROWS[n % 79] | {"id": f"m{n}", "difficulty": "0"} for n in range(count)]
    upload(site, rows)
    visitor = advised(site, email="ann@example.org")
    assert press(visitor, "", add=top(visitor)[:1]).step == "plan"
    assert follow_up(site, mailbox).answer("done").status == 200

    design = BUILTIN["tailoring"].read_text().replace("count = 13", f"count = {min(count, 13)}")
    (tmp_path / "own.toml").write_text(design)
    site.run("study", "create", tmp_path / "own.toml", "--open")
    shopper = site.visitor().consent(study="own").answer()
    assert shopper.finish(shopper.offered[0]).status == 200
    outcome = site.run("scale", "recalibrate", succeeds=count > 1)
    assert ("learnt from" if count > 1 else "at least two measures") in outcome
    assert len(site.export("own")["measures"]) == count
    assert len(site.export("advice")["choices"]) == 1
    import_scale(site, rows)
    assert not latest(site).provisional
