import csv
import errno
import tomllib

import openpyxl
import pyreadstat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from sqlalchemy import update

from tests.support.site import days_later
from tests.support.smtp import main_link
from webshop.designs import design_toml
from webshop.errors import UserError
from webshop.exports.columns import YES_NO, Column
from webshop.exports.csv_files import FORMULA_STARTS, write_csv
from webshop.exports.files import export
from webshop.exports.sav_files import write_sav
from webshop.exports.stream import Stream
from webshop.exports.xlsx_file import CUT, write_xlsx
from webshop.models.database import db, transaction
from webshop.models.participants import Participant
from webshop.models.studies import study_named

TYPED = '=1+1, één "café" €5 😀\n0012'
HOSTILE = [
    *[TYPED, "0012", "1e5", "-1", "@a", "{=1+1}", "#N/A", "TRUE", "nan", "http://example.org"],
    *["<r>&</r>", "_x0041_x0042_", "_x0041\x01", "a\0b", "a\r\nb", " a ", "\uffff", "😀" * 2000],
]


def column(name, description="", coding="", labels=None):
    return Column(name, description, lambda _: None, coding, labels)


def table(columns, rows):
    return Stream("study", {"t": columns, "codebook": [column("c")]}, [("t", r) for r in rows])


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(sheet):
    assert {cell.data_type for row in sheet for cell in row} <= {"s", "n"}
    # openpyxl leaves Excel's _xHHHH_ escapes in inline text.
    return [[unescape(v) if isinstance(v, str) else v for v in row] for row in sheet.values]


def sav_rows(path):
    data, _ = pyreadstat.read_sav(path, output_format="dict")
    return [list(data), *map(list, zip(*data.values(), strict=True))]


def assert_equal_to_csv(rows, path):
    for row, texts in zip(rows, csv_rows(path), strict=True):
        for value, text in zip(row, texts, strict=True):
            if isinstance(value, str):
                assert text == "'" * value.startswith(FORMULA_STARTS) + value
            else:
                assert value == (float(text) if text else None)


def exported(site, folder, form):
    site.run("export", "tailoring", "--out", folder, "--format", form)
    return folder


def test_every_format_reads_back_equal_to_the_csv(site, mailbox, tmp_path):
    visitor = site.visitor().consent("ann@example.org").answer()
    visitor.finish(*visitor.offered[:2])
    site.visitor().consent()
    with days_later(29):
        site.run("send-due")
    follow_up = site.visitor().open(main_link(mailbox.follow_ups[0]))
    follow_up.submit(follow_up.every_radio("done") | {"other_text": TYPED})
    plain, xlsx, sav = (exported(site, tmp_path / form, form) for form in ("csv", "xlsx", "sav"))

    book = openpyxl.load_workbook(xlsx / "tailoring.xlsx")
    assert set(book.sheetnames) == {path.stem for path in plain.glob("*.csv")}
    for sheet in book:
        assert (sheet.freeze_panes, sheet["A1"].font.b) == ("A2", True)
        assert_equal_to_csv(sheet_rows(sheet), plain / f"{sheet.title}.csv")
        if sheet.title != "codebook":
            assert_equal_to_csv(sav_rows(sav / f"{sheet.title}.sav"), plain / f"{sheet.title}.csv")
    assert csv_rows(sav / "codebook.csv") == csv_rows(plain / "codebook.csv")
    for header, row, _ in sheet_rows(book["participants"]), sav_rows(sav / "participants.sav"):
        first = dict(zip(header, row, strict=True))
        assert (first["other_text"], first["n_chosen"], first["completed"]) == (TYPED, 2, 1)
        assert isinstance(first["ability"], float)
    _, meta = pyreadstat.read_sav(sav / "answers.sav")
    assert meta.column_names_to_labels["answer"] == "Whether the household already does it"
    assert meta.variable_value_labels["answer"] == {1: "yes", 0: "no"}


@pytest.mark.parametrize("form", ["csv", "xlsx", "sav"])
def test_the_design_and_versions_come_with_even_an_empty_study(local_site, tmp_path, form):
    folder = exported(local_site, tmp_path / "out", form)
    with local_site.app.app_context():
        design = design_toml(study_named("tailoring").design)
    assert tomllib.loads((folder / "exported_design.toml").read_text("utf-8")) == tomllib.loads(
        design
    )
    about = (folder / "about_this_export.txt").read_text("utf-8")
    assert "Scale version 1, of catalogue version 1: provisional" in about
    assert "Origin: starting values" in about
    assert "SIMULATED" not in about


def test_progress_and_the_warning_count_participants(site, tmp_path, monkeypatch):
    monkeypatch.setattr("webshop.exports.stream.PROGRESS_EVERY", 2)
    for _ in range(3):
        site.visitor().consent()
    calls = []
    with site.app.app_context():
        with transaction():
            db.session.execute(
                update(Participant).where(Participant.id == 2).values(simulated=True)
            )
        counts = export(study_named("tailoring"), tmp_path, progress=lambda *n: calls.append(n))
    assert (calls, counts["participants.csv"]) == ([(0, 3), (2, 3), (3, 3)], 3)
    assert "1 OF 3 PARTICIPANTS ARE SIMULATED" in (tmp_path / "about_this_export.txt").read_text(
        "utf-8"
    )


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(HOSTILE) | st.text(), max_size=3).map("".join), max_size=6)
)
@example(HOSTILE)
def test_hostile_text_stays_text(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("hostile")
    tables = table([column("text"), column("n")], [[text, 1] for text in texts])
    for write in write_csv, write_xlsx, write_sav:
        write(tables, folder)
    assert_equal_to_csv([["text", "n"], *([text, 1] for text in texts)], folder / "t.csv")
    sheet = openpyxl.load_workbook(folder / "study.xlsx")["t"]
    assert sheet_rows(sheet)[1:] == [[text or None, 1] for text in texts]
    in_spss = [[text.replace("\0", "\ufffd").rstrip(" "), 1] for text in texts]
    assert sav_rows(folder / "t.sav")[1:] == in_spss


@pytest.mark.parametrize(("count", "sheets"), [(2, ["t"]), (5, ["t", "t_2", "t_3"])])
def test_a_long_table_continues_on_further_sheets(tmp_path, monkeypatch, count, sheets):
    monkeypatch.setattr("webshop.exports.xlsx_file.MAX_ROWS", 3)
    rows = [[n] for n in range(count)]
    assert write_xlsx(table([column("n")], rows), tmp_path) == {"study.xlsx": count}
    book = openpyxl.load_workbook(tmp_path / "study.xlsx")
    assert {sheet.title: sheet_rows(sheet) for sheet in book if sheet.title != "codebook"} == {
        name: [["n"], *rows[2 * n : 2 * n + 2]] for n, name in enumerate(sheets)
    }


def test_text_too_long_for_a_cell_is_never_lost_silently(tmp_path):
    fits, too_long = "x" * 32_767, "😀" * 16_384
    tables = table([column("text")], [[fits], [too_long]])
    write_xlsx(tables, tmp_path)
    book = openpyxl.load_workbook(tmp_path / "study.xlsx")
    assert book["t"]["A2"].value == fits
    assert book["t"]["A3"].value.endswith(CUT)
    pieces = sheet_rows(book["long_texts"])[1:]
    assert [piece[:2] for piece in pieces] == [["t!A3", 1], ["t!A3", 2]]
    assert "".join(piece[2] for piece in pieces) == too_long
    with pytest.raises(UserError, match="text in t has a text of 65,536"):
        write_sav(tables, tmp_path)


def test_all_parts_of_a_table_have_the_same_variables(tmp_path, monkeypatch):
    monkeypatch.setattr("webshop.exports.sav_files.MAX_CELLS", 12)
    monkeypatch.setattr("webshop.exports.spool.BATCH", 2)
    monkeypatch.setattr("webshop.exports.sav_files.BATCH", 2)
    columns = [column(name) for name in ("late_text", "late_fraction", "mixed", "empty")]
    rows = [*[[None, 1, 7, None]] * 3, ["é" * 200, 0.5, "seven", None]]
    counts = write_sav(table(columns, rows), tmp_path)
    assert counts == {"t.part1.sav": 3, "t.part2.sav": 1, "codebook.csv": 0}
    assert sav_rows(tmp_path / "t.part1.sav")[1:] == [["", 1, "7", None]] * 3
    assert sav_rows(tmp_path / "t.part2.sav")[1:] == rows[3:]
    first, second = (pyreadstat.read_sav(tmp_path / f"t.part{n}.sav")[1] for n in (1, 2))
    assert first.original_variable_types == second.original_variable_types


@pytest.mark.parametrize(
    ("coding", "labels", "expected", "measure"),
    [
        (f"{YES_NO}. Empty if 2 = unseen", None, {1: "yes", 0: "no"}, "nominal"),
        ("1 = not at all; 7 = completely", None, {1: "not at all", 7: "completely"}, "ordinal"),
        ("1 = top", None, None, "scale"),
        ("1 = a; 3 = b; 2 = c", {1: "a; 3 = b", 2: "c"}, {1: "a; 3 = b", 2: "c"}, "nominal"),
        ("", {1: "é" * 61}, {1: "é" * 58 + "..."}, "nominal"),
    ],
)
def test_value_labels_and_measure_levels(tmp_path, coding, labels, expected, measure):
    write_sav(table([column("v", "€" * 90, coding, labels)], [[1]]), tmp_path)
    _, meta = pyreadstat.read_sav(tmp_path / "t.sav")
    assert (meta.variable_value_labels.get("v"), meta.variable_measure["v"]) == (expected, measure)
    assert meta.column_labels == ["€" * 84 + "..."]


def test_names_that_spss_refuses_are_changed_and_kept_in_the_label(tmp_path):
    names = ["with", "a-b", "A_b", "1st", "x" * 65, "x" * 66]
    write_sav(table([column(name, "About") for name in names], []), tmp_path)
    _, meta = pyreadstat.read_sav(tmp_path / "t.sav")
    assert meta.column_names == ["with_2", "a_b", "A_b_2", "v1st", "x" * 64, "x" * 62 + "_2"]
    assert meta.column_labels == [f"{name}: About" for name in names]


def test_an_export_removes_its_own_leftovers_and_nothing_else(local_site, tmp_path, monkeypatch):
    folder = tmp_path / "out"
    folder.mkdir()
    mine = {"mine.sav", "mine.part1.sav", "measures.csv", "measures.part1.sav.bak"}
    for name in mine:
        (folder / name).write_text("mine")

    def files():
        return {path.name for path in exported(local_site, folder, "sav").iterdir()}

    whole = files()
    with monkeypatch.context() as patch:
        patch.setattr("webshop.exports.sav_files.MAX_CELLS", 500)
        split = files()
    assert whole - split == {"measures.sav"}
    assert "measures.part2.sav" in split
    assert files() == whole
    assert {(folder / name).read_text() for name in mine} == {"mine"}


@pytest.mark.parametrize("form", ["csv", "xlsx", "sav"])
def test_a_failed_export_leaves_the_earlier_one(local_site, tmp_path, monkeypatch, form):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = exported(local_site, tmp_path / "out", form)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    local_site.visitor().consent()
    monkeypatch.setattr("webshop.exports.stream.codebook", full_disk)
    output = local_site.run(
        "export", "tailoring", "--out", folder, "--format", form, succeeds=False
    )
    assert "No space left" in output
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
