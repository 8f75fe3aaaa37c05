"""The intakes and their layouts in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.axe import violations
from tests.support.desk import opened

NARROW = {"viewport": {"width": 320, "height": 640}, "locale": "nl-NL"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
ARMS = [
    {"name": "table", "intake": "weights", "ranker": "utility", "layout": "table", "length": 8},
    {"name": "batches", "intake": "weights", "ranker": "utility", "layout": "batches", "length": 2},
    {"name": "choices", "intake": "choices", "ranker": "tastes"},
    {"name": "tags", "intake": "ratings", "rating_help": "tags", "ranker": "tastes"},
    {"name": "exemplars", "intake": "ratings", "rating_help": "exemplars", "ranker": "tastes"},
]
STEPS = [
    {"kind": "questions", "count": 1},
    {"kind": "preferences", "ask_since": True},
    {"kind": "shop"},
]


def go(page, selector):
    with page.expect_navigation():
        page.locator(selector).first.click()


@pytest.mark.parametrize("options", [NARROW, DESKTOP], ids=["narrow-dutch", "desktop-dark"])
def test_every_new_page_works_by_taps_and_axe_finds_nothing(visit, live, options):
    opened(live, "all", steps=STEPS, arms=ARMS, analysis={})
    faults, seen = [], []
    for _ in ARMS:
        page = visit("/s/all", **options)
        page.check("#consent")
        go(page, "form [data-next]")
        page.check("[value=no]")
        go(page, "[data-next]")
        if page.locator(".weights").count():
            faults += violations(page)
            for box in page.locator("input[value='2']").all():
                box.check()
            go(page, "[data-next]")
            page.locator("[name=add]").first.check()
            go(page, "[name=press]")
            expect(page.locator("[name=add]:checked")).to_have_count(1)
            seen.append(page.locator("[data-measure]").count())
        elif page.locator(".choosing").count():
            page.locator("summary").nth(3).click()
            go(page, "[name=pick]")
        else:
            page.check("[name=since][value='1']")
            go(page, "[name=rating][value='5']")  # the tap that completes the page moves on
        page.evaluate(
            "document.querySelectorAll('main details').forEach(d => d.open = !d.closest('.basket'))"
        )
        faults += violations(page)
    assert faults == [] and sorted(seen) == [4, 8]
    tables = live.export("all")
    assert [row["opened"] for row in tables["choice_sets"]] == list("0001000000")
    assert [(row["rating"], row["since"]) for row in tables["ratings"]] == [("5", "1")] * 2
