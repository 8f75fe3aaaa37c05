"""CPU time of every page of the desk, at a usual size and at ten times that.

usage: python -m benchmarks.desk [PART_OF_A_PATH ...]

Pages are asked for in this process, without a server. SQLite only.
"""

import re
import sys
import time
from functools import cache, partial

from benchmarks.timing import USUAL, Size, cost_of_call, prepare, print_table, sites
from webshop.app import create_app
from webshop.settings import Settings

TABS = (
    "/design /design.toml /ethics /export /mail /participants /participants?only=flagged "
    "/participants?find=x /power /preview /qr/0.png /questionnaires/experience.xlsx /recruit "
    "/results /simulate"
)
PAGES = (
    "/accounts /evaluate /jobs/1 /jobs/1/result /link/{link} /log /login /mail /measures "
    "/measures.csv /measures.xlsx /new /previews/{preview} /previews/{preview}/plan /requests "
    "/scale /setup /space /studies/draft /studies/learner /studies/main /studies/visited"
)
PATHS = ["/desk", *(f"/desk{page}" for page in PAGES.split())]
PATHS += [f"/desk/studies/main{tab}" for tab in TABS.split()]


def not_covered(app):
    routes = app.url_map.bind("")
    timed = {routes.match(path.format(link="x", preview="x").split("?")[0])[0] for path in PATHS}
    pages = {rule.endpoint for rule in app.url_map.iter_rules() if "GET" in rule.methods}
    return sorted(page for page in pages - timed if page.startswith("desk."))


@cache
def researcher(folder):
    """Logged in, with a preview and a finished export. Gives a function that gets a page."""
    app = create_app(Settings(instance=folder))
    browser = app.test_client()

    def link(name):
        return re.search(r"/desk/link/(\S+)", prepare(folder, "account", "add", name))[1]

    def post(path, **fields):
        token = re.search(r'csrf_token" value="(.*?)"', browser.get(path).text)[1]
        return browser.post(path, data={"csrf_token": token, **fields}).location

    def get(path):
        with browser.get(path.format(**names)) as reply:
            assert reply.status_code == 200, path
            return reply.data

    post(f"/desk/link/{link('first')}", action="password", password="x" * 12, again="x" * 12)
    preview = post("/desk/studies/main/preview", action="mail", arm="tailored-ascending-0")
    names = {"link": link("second"), "preview": preview.rpartition("/")[2]}
    job = post("/desk/studies/draft/export", action="export", format="csv")
    while b"data-running" in get(job):
        time.sleep(0.5)
    return get


def main(*only):
    with sites() as site:
        if missing := not_covered(create_app(Settings(instance=site(USUAL)))):
            sys.exit(f"These pages are not timed: {', '.join(missing)}")
        print_table(
            "Page",
            dict.fromkeys(PATHS, " ".join(Size._fields)),
            lambda path, size: cost_of_call(partial(researcher(site(size)), path)),
            only,
            "ms",
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
