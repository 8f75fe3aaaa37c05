"""How well the rankers that learn from others serve SIMULATED households, and what they cost.

python -m benchmarks.people
"""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

from sqlalchemy import insert, select

from tests.people import population
from tests.people.population import LEARNING, MEASURES, households, lead, lessons_from
from tests.people.visits import create, visit
from tests.support.site import Site
from webshop.models.database import db, transaction
from webshop.models.participants import Household, Participant, Trial
from webshop.models.records import Answer, Choice, Judgement, Response
from webshop.models.studies import study_named
from webshop.recommenders import RANKERS
from webshop.recommenders.people import NEEDS
from webshop.settings import Settings
from webshop.studies.people_evidence import evidence_digest
from webshop.studies.readiness import readiness
from webshop.studies.train_people import train_people

SITES, SIZES = range(201, 221), (0, 110, 1000)
STORED = 20
COMPARED = (
    ("hybrid", "bpr"),
    ("personality-neighbours", "most-opened"),
    ("segment-popular", "most-opened in rows"),
)


def quality():
    for traits_matter in (0.3, 0):
        found = [population.one_site(seed, traits_matter, SIZES) for seed in SITES]
        for size in SIZES:
            sites = [each[size] for each in found]
            print(f"Traits explain {traits_matter} of liking; {size} households teach")
            print(" ", ", ".join(f"{n} {fmean(s[n] for s in sites):.2f}" for n in sites[0]))
            for pair in COMPARED:
                print("  {} over {}: {:+.3f} ±{:.3f}".format(*pair, *lead(sites, *pair)))


def cost():
    everyone = households(10_000, 0.3, 300)
    for count in (1000, 10_000):
        lessons, start = lessons_from(everyone[:count]), process_time()
        stock = population.stock_from(lessons)
        seconds, size = process_time() - start, len(stock.people.pack()) / 1000
        print(f"Training all six on {count:,}: {seconds:.1f} s of CPU, {size:.0f} kB")
    for name in LEARNING:
        start = process_time()
        for profile, _ in everyone[:500]:
            RANKERS[name].rank(profile, stock, 3)
        print(f"One list by {name}: {(process_time() - start) / 500 * 1000:.2f} ms")


def on_a_site(count):
    """With reading the database. Twenty visits are stored, and their rows are copied."""
    with TemporaryDirectory() as folder:
        site = Site(Settings(instance=Path(folder) / "instance"))
        create(site, "first", "shuffled")
        create(site, "second", *NEEDS, opened=False)
        with site.app.app_context():
            for n in range(STORED):
                visit("first", 1 + n % 5, MEASURES[n::15], 1 + n % 4, MEASURES[n::40])
            copy_visits(count // STORED)
            for work in (readiness, train_people, evidence_digest):
                start = process_time()
                work(study_named("second"))
                print(f"{work.__name__} with {count:,}: {process_time() - start:.2f} s of CPU")


def copy_visits(times):
    def moved(key, value, copy):
        if key in ("id", "household_id", "participant_id", "trial_id", "number"):
            return value + copy * STORED
        return f"{value}-{copy}" if value and key in ("browser_key", "token", "code") else value

    with transaction():
        for kind in (Household, Participant, Trial, Answer, Response, Judgement, Choice):
            rows = db.session.execute(select(kind.__table__)).mappings().all()
            for copy in range(1, times):
                copies = [{key: moved(key, row[key], copy) for key in row} for row in rows]
                db.session.execute(insert(kind.__table__), copies)


if __name__ == "__main__":
    quality()
    cost()
    for size in (1000, 10_000):
        on_a_site(size)
