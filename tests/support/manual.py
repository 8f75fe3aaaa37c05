"""The manual's pages, and the examples in them."""

import re
from textwrap import dedent

from tests.support.programs import PROJECT

DOCS = PROJECT / "docs"
PAGES = {
    path.relative_to(PROJECT).as_posix(): path.read_text("utf-8")
    for path in [PROJECT / "README.md", *sorted(DOCS.rglob("*.md"))]
}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.S | re.M)


def blocks(page, language):
    return [dedent(code) for kind, code in FENCED.findall(PAGES[page]) if kind == language]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def prose(text):
    return FENCED.sub("", text)
