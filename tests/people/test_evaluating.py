"""Comparing recommenders on a table that has traits."""

import json
from io import BytesIO

import numpy as np
import pytest

from tests.support.desk import researcher
from webshop.analysis.evaluation import words
from webshop.analysis.evaluation.folds import cross_validate
from webshop.analysis.evaluation.sample import Sample, sample_of
from webshop.cli.reading import Reading
from webshop.errors import UserError
from webshop.recommenders.learned import LEARNERS, PERSON_LEARNERS

RANDOM = np.random.default_rng(7)
TRAITS = RANDOM.normal(size=(120, 2)).round(2)
ANSWERS = (TRAITS @ RANDOM.normal(size=(2, 10)) + RANDOM.normal(size=(120, 10)) > 0) * 1.0
NAMES = ("Open", "Tidy")
LINES = [
    ["id", NAMES[0], *(f"item{n}" for n in range(10)), NAMES[1]],
    *(
        [f"p{n}", str(first), *(str(int(x)) for x in ANSWERS[n]), str(second)]
        for n, (first, second) in enumerate(TRAITS)
    ),
]


def saved(tmp_path, lines=LINES, separator=","):
    (path := tmp_path / "street.csv").write_text("\n".join(map(separator.join, lines)))
    return path


def read(path, traits=NAMES, **options):
    return Sample.unpack(sample_of(path.name, Reading(**options).answers(path, traits)).pack())


def with_cell(text):
    return [LINES[0], ["p0", text, *LINES[1][2:]], *LINES[2:]]


def test_traits_stay_with_their_person_however_the_file_is_saved(tmp_path):
    clean = read(saved(tmp_path))
    rows = {tuple(row) for row in np.hstack([clean.traits, clean.answers])}
    assert rows == {tuple(row) for row in np.hstack([TRAITS, ANSWERS])}
    dutch = [[cell.replace(".", ",") for cell in line] for line in LINES]
    silent = ["p-none", "1", *[""] * 10, "2"]
    long = [["participant_id", "measure_id", "answer", *NAMES]] + [
        [line[0], f"item{n}", line[n + 2], line[1], line[-1]]
        for line in LINES[1:]
        for n in range(10)
    ]
    for lines in ([["Our street"], [], dutch[0], silent, *dutch[:0:-1]], long):
        other = read(saved(tmp_path, lines, ";"), ("open", " TIDY"))
        assert np.array_equal(other.traits, clean.traits)
        assert np.array_equal(other.answers, clean.answers)


@pytest.mark.parametrize(("text", "options"), [("", {"no": ("",)}), ("-99", {"missing": ("-99",)})])
def test_a_missing_trait_is_counted_and_is_never_a_number(tmp_path, text, options):
    sample = read(saved(tmp_path, with_cell(text)), **options)
    assert np.isnan(sample.traits).sum() == 1
    assert "People who lack a trait, and are scored without it: 1." in sample.notes


@pytest.mark.parametrize(
    ("lines", "traits", "message"),
    [
        (LINES, ("Calm",), "no column 'Calm'"),
        (LINES, ("Open", "open"), "named twice"),
        (with_cell("high"), NAMES, "row 2, column 'Open' holds 'high'"),
        (with_cell("1e300"), NAMES, "row 2, column 'Open' holds '1e300'"),
        ([LINES[0], *([*line[:-1], "3"] for line in LINES[1:])], NAMES, "'Tidy' does not vary"),
    ],
)
def test_a_trait_that_cannot_be_used_is_refused_by_name(tmp_path, lines, traits, message):
    with pytest.raises(UserError, match=message):
        read(saved(tmp_path, lines), traits)


@pytest.mark.slow
@pytest.mark.parametrize("are_their_own", [True, False])
def test_only_their_own_traits_tell_anything_about_new_people(are_their_own):
    traits = TRAITS if are_their_own else TRAITS[::-1]
    results = cross_validate(ANSWERS, traits=traits, trials=0)
    for name in ("segments", "hybrid", "personality-neighbours", "bpr", "answer-neighbours"):
        lead, margin = results[name].lead_over(results["popular"], "auc_new")
        uses_traits = name not in ("bpr", "answer-neighbours")
        assert (lead > margin) == (are_their_own and uses_traits), (name, lead, margin)
    assert "AUC when new" in words.figures(results)[0]


@pytest.mark.slow
def test_the_command_adds_the_models_of_people(local_site, tmp_path):
    said = local_site.run(
        "evaluate", saved(tmp_path), "--trait", "Open", "--trait", "Tidy", "--json"
    )
    found = json.loads(said.splitlines()[-1])
    assert list(found) == [*LEARNERS, *PERSON_LEARNERS]
    assert found["hybrid"]["auc_new"] > found["bpr"]["auc_new"] + 0.1


@pytest.mark.slow
def test_the_desk_does_too(local_site, tmp_path):
    file = (BytesIO(saved(tmp_path).read_bytes()), "street.csv")
    desk = researcher(local_site).open("/desk/evaluate")
    job = desk.press("evaluate", file=file, traits="Open\r\nTidy").url
    desk.wait()
    result = desk.client.get(f"{job}/result?download=1", buffered=True).text
    assert "AUC when new" in result and "personality-neighbours" in result
