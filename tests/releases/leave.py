"""Leave this release's database here, for the upgrade tests of later releases.

usage: python -m tests.releases.leave

The households are scripted, and go through the site's own pages, commands and mail.
"""

import gzip
import json
import sqlite3
import tomllib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from PIL import Image

from tests.support.advice import TENANT, advised
from tests.support.desk import link_in, links, opened, researcher
from tests.support.preferences import subjects, through_intake
from tests.support.programs import PROJECT
from tests.support.site import Site, days_later
from tests.support.smtp import Mailbox, main_link
from webshop.settings import Settings

LEARNING = ("together", "segments", "mood")
PANEL = {"via": "panel", "id_parameter": "PID", "completion_code": "DONE42"}


def cookie(visitor, name="wattnext", path="/"):
    return visitor.client.get_cookie(name, path=path).value


def link_to(address, mails):
    return urlsplit(main_link([mail for mail in mails if mail["To"] == address][-1])).path


def a_month_ago(site):
    logo = site.settings.instance.parent / "logo.png"
    Image.new("RGB", (90, 30), "teal").save(logo)
    site.run("study", "organiser", "advice", "--name", "Café Zuid", "--logo", logo)
    first = site.visitor().consent("answered@example.org").answer(["yes", "no", "na"] * 5)
    picks = first.offered[:2]
    first.report([("enter", None, 9), ("view", picks[0], 5), ("add", picks[0], 3)])
    first.choose(*picks, already=first.offered[2:3]).answer("4")
    advised(site, reply="unsure", email="again@example.org").choose("short-showers", "cavity-wall")
    advised(site, TENANT, email="silent@example.org").choose("led-bulbs")
    site.run("send-due")


def answer_follow_ups(site, mailbox):
    site.run("send-due")
    page = site.visitor().open(link_to("answered@example.org", mailbox.follow_ups))
    page.submit(page.every_radio(["done", "intend"]) | {"other_text": "Thé gordijnen, € 12"})
    page = site.visitor().open(link_to("again@example.org", mailbox.follow_ups))
    report = {"status-short-showers": "done", "status-cavity-wall": "intend"}
    page.submit(report | {"barrier-cavity-wall": "cost"}).submit()  # and asks for another


def today(site, mailbox):
    site.visitor().consent("waiting@example.org").answer().finish("night-setback", "solar-panels")
    site.run("send-due")
    in_shop = site.visitor().consent().answer()
    site.visitor().consent()
    opened(site, "panel", recruiting=PANEL)
    site.visitor().open("/s/panel?PID=5f3a").submit({"consent": "yes"}).answer()
    opened(site, "invited", recruiting={"via": "personal"})
    invited = site.settings.instance.parent / "links.csv"
    links(site, "invited", "--make", 2, "--out", invited)
    used, unused = (
        urlsplit(next(cell for cell in row.split(",") if "://" in cell))
        for row in invited.read_text("utf-8-sig").splitlines()[1:]
    )
    site.visitor().open(used.geturl()).submit({"consent": "yes"}).answer().finish("heat-pump")
    site.run("scale", "recalibrate")
    return {
        "private_link": link_to("waiting@example.org", mailbox.plans),
        "cookie_in_shop": cookie(in_shop),
        "cookie_at_desk": cookie(researcher(site, "ann"), "wattnext_desk", "/desk"),
        "account_link": link_in(site.run("account", "add", "bob")),
        "unused_invitation": unused.geturl(),
    }


def with_learnt_models(site):
    """A household halfway, so that what it said, its list and a trained version are all stored."""
    for name in LEARNING:
        opened(site, name, name)
    through_intake(site.visitor().consent(study="together").answer().answer("4")).submit()
    browsing = site.visitor().consent(study="segments").answer().answer("2")
    browsing.submit({"interesting": subjects(browsing)[:3]})
    feeling = {"valence": "4", "arousal": "2", "on_screen_ms": "2500"}
    site.visitor().consent(study="mood").answer().submit(feeling).submit(feeling)


def export(site, study):
    return {name: rows for name, rows in site.export(study).items() if name != "codebook"}


def leave(folder, mailbox):
    site = Site(Settings(folder / "instance", base_url="http://localhost", smtp_url=mailbox.url))
    with days_later(-30):
        a_month_ago(site)
    with days_later(-1):
        answer_follow_ups(site, mailbox)
    known = today(site, mailbox) | {"made_at": datetime.now(UTC).isoformat()}
    with_learnt_models(site)
    with closing(sqlite3.connect(site.settings.instance / "wattnext.sqlite")) as database:
        dump = "\n".join(database.iterdump())
    known["export"] = export(site, "tailoring")
    others = ("advice", "panel", "invited", *LEARNING)
    known["other_exports"] = {name: export(site, name) for name in others}
    version = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for kind, text in (("sql", dump), ("json", json.dumps(known))):
        path = Path(__file__).with_name(f"{version}.{kind}.gz")
        with path.open("xb") as file:  # what a release left is never made again
            file.write(gzip.compress(text.encode(), mtime=0))
        print(path)


if __name__ == "__main__":
    box = Mailbox()
    box.start()
    try:
        with TemporaryDirectory() as temporary:
            leave(Path(temporary), box)
    finally:
        box.stop()
