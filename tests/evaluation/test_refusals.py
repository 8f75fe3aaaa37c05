"""Tables that cannot be evaluated. tests/slow/test_evaluate.py has those that can."""

from io import BytesIO

import numpy as np
import pytest

from tests.support.desk import researcher
from tests.support.tastes import as_csv, with_tastes


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (with_tastes(49, 20), "at least 50 people who gave both a yes and a no"),
        (np.repeat([[1.0] * 6, [0.0] * 6], 50, axis=0), "answers.csv has 0"),
        (with_tastes(99, 4), "has 4 items with answers"),
        (with_tastes(60, 301), "takes 5 to 300"),
        (np.tile([1.0, 0, 1, 0, 1], (50_001, 1)), "the limit is 50,000"),
    ],
)
def test_too_little_or_too_much_is_refused(local_site, tmp_path, answers, said):
    (file := tmp_path / "answers.csv").write_bytes(as_csv(answers))
    assert said in local_site.run("evaluate", file, "--json", succeeds=False)
    assert not local_site.settings.instance.exists()


def test_the_desk_refuses_at_once_and_keeps_what_was_typed(local_site):
    desk = researcher(local_site).open("/desk/evaluate")
    assert "Choose a file" in desk.press("evaluate").refusal
    ticks = as_csv(with_tastes(20, 20), ("", "x"))
    desk.press("evaluate", file=(BytesIO(ticks), "few.csv"), yes="x", blank="no")
    assert "few.csv has 20." in desk.refusal
    assert desk.page.select_one("#yes").text == "x"
    assert desk.values("[name=blank][checked]") == ["no"]
