"""The pages of the designs that know the person, in Chromium."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.support.axe import violations
from tests.support.desk import opened

NARROW = {"viewport": {"width": 320, "height": 640}, "locale": "nl-NL"}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
ONE_QUESTION = {"kind": "questions", "count": 1}


def go(page, selector="form [data-next]"):
    with page.expect_navigation():
        page.locator(selector).first.click()


def begin(page):
    page.check("#consent")
    go(page)
    page.check("[value=no]")
    go(page)
    return page


@pytest.mark.parametrize("options", [NARROW, DESKTOP], ids=["narrow-dutch", "desktop-dark"])
def test_each_page_works_by_taps_fits_and_axe_finds_nothing(visit, live, options):
    steps = [ONE_QUESTION, {"kind": "browse"}, {"kind": "mood"}, {"kind": "feedback", "count": 1}]
    steps += [{"kind": "shop"}, {"kind": "compare-lists"}]
    arms = [{"name": n, "ranker": "shuffled", "layout": "rows", "length": 9} for n in "ab"]
    within = {"within_subjects": True}
    opened(live, "s", "mood", steps=steps, arms=arms, analysis={}, assignment=within)
    page, faults = begin(visit("/s/s", **options)), []

    def look():
        faults.extend(violations(page))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.locator("summary").nth(2).click()
    page.locator("[name=interesting]").last.check()
    page.evaluate("document.querySelectorAll('.row:nth-of-type(n+3)').forEach(r => r.hidden = 1)")
    look()
    go(page)
    look()
    page.check("[name=valence][value='4']")
    go(page, "[name=arousal][value='1']")
    for _ in arms:
        page.check("[name=knew][value='0']")
        look()
        go(page, "[name=likes][value='1']")
        page.locator("[name=add]").first.check()
        expect(page.locator("[data-live=count]")).to_have_text("1")
        look()
        go(page)
    look()
    go(page)
    assert faults == [] and page.url.endswith("/plan")
    tables = live.export("s")
    assert [row["opened"] for row in tables["browsing"] if row["read"] == "1"] == ["1", "0"]
    for row in tables["feedback"]:
        seconds = datetime.fromisoformat(row["at"]) - datetime.fromisoformat(row["shown_at"])
        assert 0.3 < seconds.total_seconds() < 60


def test_a_member_who_gets_ready_shows_without_a_reload(visit, live):
    steps = [ONE_QUESTION, {"kind": "together"}, {"kind": "shop"}]
    arms = [{"name": "all", "ranker": "group-average", "length": 5}]
    opened(live, "s", steps=steps, arms=arms, analysis={})
    ann = visit("/s/s", viewport=NARROW["viewport"])
    assert violations(begin(ann)) == []
    begin(visit(ann.inner_text("#invitation").removeprefix(live.url)))
    expect(ann.locator("#members")).to_contain_text("You are both ready", timeout=15_000)
    expect(ann.locator("#go-on")).to_have_text("See our list")
