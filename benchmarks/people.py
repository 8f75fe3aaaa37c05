"""How well the rankers that learn from others serve SIMULATED households, and what they cost.

python -m benchmarks.people
"""

from statistics import fmean
from time import process_time

from tests.people import population
from tests.people.population import LEARNING, households, lead, lessons_from
from webshop.recommenders import RANKERS

SITES, SIZES = range(201, 221), (0, 110, 1000)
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


if __name__ == "__main__":
    quality()
    cost()
