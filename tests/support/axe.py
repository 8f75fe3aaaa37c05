"""WCAG 2.2 AA, as far as axe-core can test it."""

from functools import cache

from tests.support.programs import PROJECT, missing

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@cache
def _source():
    path = PROJECT / ".venv/node_modules/axe-core/axe.min.js"
    return path.read_text("utf-8") if path.exists() else missing("axe-core")


def violations(page):
    page.evaluate(_source())
    # Every rule runs on every element; only the faults are described, which takes the longest.
    options = {"runOnly": WCAG, "iframes": False, "resultTypes": ["violations"]}
    found = page.evaluate("(options) => axe.run(options)", options)
    assert found["passes"]
    faults = [(page.url, v["id"], v["nodes"][0]["html"][:150]) for v in found["violations"]]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append((page.url, "wider than the screen"))
    return faults
