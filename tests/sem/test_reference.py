import json
import re

import pandas as pd
import pytest

from tests.support.programs import shared
from webshop.analysis import sem


@pytest.mark.parametrize("name", ["holzinger", "bfi_wlsmv_cfa", "bfi_wlsmv", "bfi_mixed"])
def test_agrees_with_lavaans_stored_results(name):
    theirs = json.loads(shared(f"reference/sem_{name}.json").read_text())
    table = pd.read_csv(shared(f"reference/{theirs['data']}"))
    ours = sem(theirs["model"], table, [c for c in table if re.fullmatch(r"[CN]\d", c)])
    keys = ["lhs", "op", "rhs"]
    expected = pd.DataFrame(theirs["estimates"]).set_index(keys).sort_index()
    found = ours.estimates.set_index(keys).sort_index()
    assert list(found.index) == list(expected.index)
    assert ours.n == theirs["n"]
    for column in ("est", "std.all"):
        assert list(found[column]) == pytest.approx(list(expected[column]), abs=1e-4)
    assert list(found.se) == pytest.approx(list(expected.se), rel=2e-4)
    measures = {k: v for k, v in theirs["fit"].items() if v is not None}
    assert {key: ours.fit[key] for key in measures} == pytest.approx(measures, rel=1e-4)
    assert ours.warnings == []
