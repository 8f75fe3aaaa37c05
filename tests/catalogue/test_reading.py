"""measures.csv after a researcher has saved it from a spreadsheet."""

import csv

import pytest

from tests.support.programs import PROJECT
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.cells import RANGES
from webshop.catalogue.rows import read_measures
from webshop.errors import UserError
from webshop.tables import read_table


def resaved(folder, **changes):
    """With semicolons and decimal commas, and with `changes` made to the second measure."""
    text = (PROJECT / "webshop/catalogue/data/measures.csv").read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    rows = [row | {name: row[name].replace(".", ",") for name in RANGES} for row in rows]
    rows[1] |= changes
    with (folder / "measures.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return read_measures(read_table(folder / "measures.csv"))


def test_a_dutch_spreadsheets_csv_gives_the_same_measures(tmp_path):
    assert resaved(tmp_path, effort="Habit") == builtin_catalogue().measures


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"difficulty": "hard"}, "difficulty must be a plain number"),
        ({"share": "20"}, "share"),
        ({"title": ""}, "title"),
        ({"cost_high": "1.200"}, "without separators"),
        ({"id": builtin_catalogue().measures[0].id}, "twice"),
    ],
)
def test_a_fault_is_named_with_its_row(tmp_path, changes, message):
    with pytest.raises(UserError, match=f"row 3: .*{message}"):
        resaved(tmp_path, **changes)
