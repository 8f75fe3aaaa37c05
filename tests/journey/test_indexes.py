"""A household's requests read its own rows, however many others there are."""

import re
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from tests.support.advice import advised
from tests.support.desk import opened
from tests.support.preferences import through_intake
from webshop.models.database import db

OWN_ROWS = re.compile(r"\((rowid|\w+_id|browser_key|token|code|number|name|folded|fingerprint)=")
SHARED = re.compile(r"\(study_id=\?\)")
OF_HOUSEHOLDS = re.compile(r"(SCAN|SEARCH) (?!study|CONSTANT|\w+_version)")


def tailoring(site):
    visitor = site.visitor().consent("ann@example.org").answer().finish("solar-panels")
    visitor.follow("Stop all mail").submit()


def advice(site):
    advised(site, email="ann@example.org").choose()


def together(site):
    through_intake(site.visitor().consent(study="s").answer().answer("3")).submit().finish()


@pytest.mark.parametrize("journey", [tailoring, advice, together])
def test_no_query_of_a_journey_walks_through_other_households(local_site, journey):
    opened(local_site, "s", "together")
    asked = {}

    def note(_connection, _cursor, statement, values, _context, many):
        asked[statement] = values[0] if many else values

    with local_site.app.app_context():
        event.listen(db.engine, "before_cursor_execute", note)
    journey(local_site)
    with closing(sqlite3.connect(local_site.settings.instance / "wattnext.sqlite")) as database:
        steps = [
            (row[3], statement)
            for statement, values in asked.items()
            for row in database.execute(f"EXPLAIN QUERY PLAN {statement}", values)
            if OF_HOUSEHOLDS.match(row[3])
        ]
    assert len(steps) > 10
    assert [each for each in steps if SHARED.search(each[0]) or not OWN_ROWS.search(each[0])] == []
