"""All statements here are made up."""

import csv
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from tests.support.desk import design_file, researcher
from webshop.designs import BUILTIN, read_design
from webshop.designs.questionnaires import LikertScale, Questionnaire, Statement
from webshop.designs.sheets.reading import read_sheet
from webshop.designs.sheets.scales import scales_from
from webshop.designs.sheets.writing import spreadsheet
from webshop.errors import UserError
from webshop.studies.lifecycle import find_study
from webshop.studies.model_items import with_new_items

DESIGN = "/desk/studies/pilot/design"
MIXED = """Short traits, typed from paper

No.;Scale;Statement;Reverse scored;Points;Validated in
1;Openness;I try new routes.;;5;Doe (2031)
2;Emotional stability;I fret, often.;R;1-5;
3;Openness;I order the same dish.;R;;
4;Emotional stability;I sleep well.;;;
"""
MODEL = "open =~ openness_1 + openness_2 + openness_3\nn_chosen ~ open"


def about_you(**changes):
    statements = [
        {"text": {"en": f"Old {n}.", "nl": f"Oud {n}."}, "reversed": n == 2} for n in (1, 2, 3)
    ]
    scale = {
        "name": "openness",
        "statements": statements,
        "points": 6,
        "lowest": {"en": "Never", "nl": "Nooit"},
        "trait": True,
    }
    return {"kind": "questionnaire", "name": "you", "title": "You", "scales": [scale | changes]}


def draft(site, scale=(), **analysis):
    def edit(design):
        design["steps"].insert(0, about_you(**dict(scale)))
        design["consent"]["statement"] = {"en": "Also personality", "nl": "Ook persoonlijkheid"}

    site.run("study", "create", design_file(site, "pilot", edit=edit, analysis=analysis))


def load(site, text, step="you", **options):
    (path := site.settings.instance.parent / "own.csv").write_text(text, "utf-8")
    return site.run("questionnaire", "load", "pilot", step, path, **options)


def stored(site):
    with site.app.app_context():
        return find_study("pilot").design


def test_households_get_a_loaded_questionnaire_in_its_order_and_it_is_scored_by_scale(site):
    draft(site, model=MODEL)
    desk = researcher(site).open(DESIGN)
    assert "openness: 3 statements, 1 reversed, 6 points, a trait, not validated" in desk.text
    desk.press("load", step="you", questionnaire=(BytesIO(MIXED.encode()), "short.csv"))
    for said in (
        "openness: 2 statements, 1 reversed, 5 points, a trait, validated in Doe (2031)",
        "emotional_stability: 2 statements, 1 reversed, 5 points, a trait, not validated",
        "4 of the statements have no text_nl",
        "open =~ openness_1 + openness_2 n_chosen ~ open",
    ):
        assert said in desk.text
    assert "loaded the questionnaire you from short.csv" in site.run("log")
    assert desk.edit({"recruiting.target": "50"}).status == 200  # the form keeps the order

    site.run("study", "open", "pilot")
    household = site.visitor().consent(study="pilot")
    assert [legend.text for legend in household.page.select(".statement legend")] == [
        line.split(";")[2] for line in MIXED.splitlines()[3:]
    ]
    household.answer(["5", "4", "2", "1"])
    tables = site.export("pilot")
    [row] = tables["participants"]
    assert (row["openness_2"], row["emotional_stability_2"]) == ("2", "1")
    assert (float(row["openness_score"]), float(row["emotional_stability_score"])) == (4.5, 1.5)
    codebook = {each["column"]: each["description"] for each in tables["codebook"]}
    assert codebook["openness_score"].endswith("validated in Doe (2031)")
    assert codebook["emotional_stability_score"].endswith("not validated")
    assert "frozen" in load(site, MIXED, succeeds=False)
    assert not desk.open(DESIGN).page.select("[value=load]")


def test_the_ethics_pack_says_which_scales_are_validated(local_site, tmp_path):
    draft(local_site, {"validated_in": "Doe (2031)."})
    local_site.run("study", "ethics", "pilot", "--out", tmp_path / "pack.html")
    pack = (tmp_path / "pack.html").read_text("utf-8")
    assert "openness (a trait of personality; validated in Doe (2031))" in pack
    assert "perceived_effort (not validated)" in pack


@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_download_holds_no_formula_and_loads_back_unchanged(local_site, tmp_path, form):
    draft(local_site, {"statements": [{"text": "=1+1"}], "highest": "+3", "validated_in": "@Doe"})
    before, path = stored(local_site), tmp_path / f"you.{form}"
    local_site.run("questionnaire", "download", "pilot", "you", path)
    if form == "csv":
        [_, row] = csv.reader(path.read_text("utf-8-sig").splitlines())
        assert {"'=1+1", "'+3", "'@Doe"} <= set(row)
    else:
        cell = load_workbook(path).active["B2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")
    local_site.run("questionnaire", "load", "pilot", "you", path)
    desk = researcher(local_site).open(DESIGN)
    link = f"/desk/studies/pilot/questionnaires/you.{form}"
    assert link in desk.values("#questionnaires a", "href")
    file = BytesIO(desk.client.get(link).data), path.name
    assert "now has the 1 statement" in desk.press("load", step="you", questionnaire=file).text
    assert stored(local_site) == before and "loaded" not in local_site.run("log")


@pytest.mark.parametrize("name", BUILTIN)
def test_every_built_in_questionnaire_survives_its_spreadsheet(name, tmp_path):
    design, path = read_design(BUILTIN[name]), tmp_path / "step.csv"
    for step in (each for each in design.questionnaires if each.scales):
        path.write_bytes(spreadsheet(step, design.languages, "csv"))
        assert tuple(scales_from(read_sheet(path, "en"), step, design.languages)) == step.scales


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), min_size=1, max_size=12))
def test_rows_are_shown_in_their_order_and_numbered_within_their_scale(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("rows") / "rows.csv"
    lines = [f"{scale},Row {n},{turned}" for n, (scale, turned) in enumerate(rows)]
    path.write_text("\n".join(["scale,text,reversed", *lines]))
    old = Questionnaire("q", "Q", scales=(LikertScale("a", (Statement("Old"),)),))
    new = Questionnaire("q", "Q", scales=tuple(scales_from(read_sheet(path, "en"), old, ["en"])))
    names = [scale for scale, _ in rows]
    assert [(item, each.text, each.reversed) for item, each, _ in new.in_order] == [
        (f"{scale}_{names[: n + 1].count(scale)}", f"Row {n}", turned)
        for n, (scale, turned) in enumerate(rows)
    ]


def test_pasted_words_are_tidied_and_a_label_may_differ_in_case(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("scale,item,low\na,A\xa0cafe\u0301,Never\nA,B,never.", "utf-8")
    sheet = read_sheet(path, "nl")
    assert sheet.rows[0]["text_nl"] == "A café" and sheet.scales == {"a": {"lowest_nl": "Never"}}


def test_columns_left_out_stay_as_they_were_but_validation_only_for_the_same_statements(local_site):
    draft(local_site, {"validated_in": "Doe (2031)"})
    before, same = stored(local_site), "scale,text\nopenness,Old 1.\n,Old 2.\n,Old 3.\n"
    load(local_site, same)
    assert stored(local_site) == before
    said = load(local_site, same.replace("Old 3", "New"))
    assert "now marked as not validated: openness" in said and "no column reversed" in said
    [old], [new] = before.traits, stored(local_site).traits
    assert new.statements == (*old.statements[:2], Statement("New."))
    assert (new.points, new.lowest, new.validated_in) == (6, old.lowest, "")
    load(local_site, "scale,text,lowest,trait\nopenness,New.,Hardly,\n")
    assert stored(local_site).traits[0].lowest == "Hardly"  # and no longer "Nooit"


def test_a_validation_that_the_file_repeats_for_other_statements_is_queried(local_site):
    draft(local_site, {"validated_in": "Doe (2031)"}, model=f"{MODEL}\nopenness_1 ~~ openness_2")
    said = load(local_site, "scale,text,validated in\nopenness,A,Doe (2031)\nopenness,B,\n")
    assert "names the same validation" in said and "single statements of openness" in said


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("openness,I try.\nopenness,I fret.", "must name the columns"),
        ("scale,text,revresed\na,A,yes", "meant as reversed"),
        ("scale,text,statement\na,A,B", "two columns hold text_en"),
        ("scale,text,reversed\na,A,-1", "row 2, column 'reversed' must be yes or no"),
        ("scale,text,points\na,A,5\nb,B,5\na,C,7", "row 4, column 'points' has '7', but"),
        ("scale,text,points\na,A,5\nb,B,", "Fill in the points of b"),
        ("scale,text,points\na,A,11", "from 2 to 9"),
        ("scale,text\na,A\nb,B\n,C\na,D", "row 4, column 'scale' must be filled in"),
        ("scale,text\n1,A", "starts with a letter"),
        ("scale,text\na,A\na,", "row 3, column 'text' is empty"),
        ("scale,text,validated\na,A,yes", "must name the publication"),
        pytest.param("scale,text\na," + "A" * 2001, "may have 2,000", id="long"),
        pytest.param("scale,text" + "\na,A" * 51, "51 statements", id="statements"),
        pytest.param("scale,text" + "".join(f"\ns{n},A" for n in range(16)), "16 scales", id="16"),
        pytest.param("scale,text" + "\na,A" * 751, "may have 750", id="rows"),
        pytest.param("scale,text" + "\na,A" * 500_000, "2 MB", id="bytes"),
    ],
)
def test_a_faulty_file_is_told_where_and_why(tmp_path, text, fault):
    (path := tmp_path / "own.csv").write_text(text)
    with pytest.raises(UserError, match=fault):
        read_sheet(path, "en")


@pytest.mark.parametrize(
    ("analysis", "step", "text", "fault"),
    [
        ({"primary_outcome": "openness_score"}, "you", "o,A,", "another primary outcome"),
        ({"model": "n_chosen ~ tailored_x_openness"}, "you", "o,A,", "uses tailored_x_openness"),
        ({"model": "openness_1 ~~ openness_3"}, "you", "openness,A,", "uses openness_3"),
        ({}, "experience", "calm,A,yes", "Traits are asked before assignment"),
        ({}, "experience", "openness,A,no", "More than one scale is named 'openness'"),
        ({}, "shop", "o,A,", "It has: you, experience"),
    ],
)
def test_a_file_that_would_break_the_design_changes_nothing(
    local_site, analysis, step, text, fault
):
    draft(local_site, **analysis)
    before = stored(local_site)
    assert fault in load(local_site, f"scale,text,trait\n{text}", step, succeeds=False)
    assert stored(local_site) == before


@pytest.mark.parametrize(
    ("model", "adapted"),
    [
        ("f =~ a_2 + a_1 # two\ny ~ f", "f =~ a_1 + a_2 + a_3 # two\ny ~ f"),
        ("f =~ x + a_1 +\n  a_2 + l*z", "f =~ x + a_1 + a_2 + a_3 + l*z"),
        ("f =~ a_1 + x", None),
        ("f =~ a_1 + a_2*x", None),
        ("y ~ a_1 + a_2", None),
    ],
)
def test_only_a_factor_of_all_a_scales_statements_gets_the_new_ones(model, adapted):
    old, new = (LikertScale("a", (Statement("A"),) * count) for count in (2, 3))
    assert with_new_items(model, [old], [new]) == (adapted or model)
