"""What training the latent space gains over the attributes, for SIMULATED households.

usage: python benchmarks/space.py [POPULATIONS]

The gains are of every fit, also of those that training would not keep.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.space.population import PRIOR, STOCK, Method, Population, dimensions, stock_with
from webshop.recommenders.learned.from_prior import corrected, held_out_losses

JUDGES = 400
RUNS = {
    "40 answers": (Method(40), (50, 100, 200, 500, 1000)),
    "13 answers": (Method(13), (1000,)),
    "13 answers, 15 ratings, shop": (Method(13, ratings=15, shop=True), (200, 1000)),
    "13 answers, 10 choices, shop": (Method(13, choices=True, shop=True), (100, 500)),
}


def run(unlike_attributes, seed):
    population = Population(unlike_attributes, seed)
    judge = population.judges(JUDGES)
    before = judge(STOCK)
    yield ("attributes", 0), [0, 0, *before, dimensions(PRIOR.vectors)]
    for name, (method, counts) in RUNS.items():
        for count in counts:
            found = population.evidence(count, method)
            model = corrected(PRIOR, found.answers, found.said)
            old, new = held_out_losses(PRIOR, found.answers, found.said)
            gain = judge(stock_with(model)) - before
            yield (name, count), [found.people_a_pair, new < old, *gain, dimensions(model.vectors)]


def main(populations):
    for unlike_attributes in (0.6, 0.0):
        print(f"\n{unlike_attributes:.0%} of taste is unlike the attributes")
        print(f"{'':29}Households  A pair  Better  Log loss  Liking  Dimensions")
        runs = [dict(run(unlike_attributes, seed)) for seed in range(populations)]
        for name, count in runs[0]:
            a_pair, kept, loss, liking, size = np.mean([each[name, count] for each in runs], axis=0)
            print(
                f"{name:29}{count:10,}{a_pair:8.0f}{kept:8.0%}{loss:+10.3f}{liking:+8.3f}{size:12.1f}"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
