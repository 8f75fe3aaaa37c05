"""How near each intake brings the list to SIMULATED households' own tastes, and how diverse it is.

python benchmarks/preferences.py [HOUSEHOLDS]
"""

import sys
from collections import defaultdict
from dataclasses import replace
from statistics import fmean, stdev

import numpy as np

import rasch
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.designs.steps import Preferences
from webshop.models.judgements import Reply
from webshop.recommenders import INTAKES, RANKERS
from webshop.recommenders.diversity import diversity_of, spread_out
from webshop.recommenders.listing import Profile, Stock, best_first
from webshop.simulation.tastes import Tastes

STOCK = Stock(builtin_catalogue(), starting_scale(builtin_catalogue()))
LENGTH, BATCH, LEVELS = 10, 6, (0.0, 0.4, 1.0)


def household(number):
    """Its profile after 13 questions, its tastes, and its luck."""
    rng, difficulty = np.random.default_rng(number), STOCK.scale.difficulty
    tastes, ability = Tastes(STOCK.catalogue, rng), rng.normal()
    asked = set(rng.choice(list(difficulty), 13, replace=False).tolist())
    yes = {m for m in sorted(asked) if rng.random() < rasch.probability(ability, difficulty[m])}
    done, home = frozenset(yes), STOCK.catalogue.reference_home
    return Profile(ability, done, home, frozenset(asked - yes), done, seed=(number,)), tastes, rng


def through(intake, profile, tastes, rng):
    """The profile at the start, and after each page."""
    profiles = [profile]
    while page := INTAKES[intake].next_page(profiles[-1], STOCK, Preferences()):
        profiles.append(profiles[-1].having_said(Reply(page, tastes.reply(page, rng)).said))
    return profiles


def ranked(ranker, profile):
    return RANKERS[ranker].rank(profile, STOCK, 0).on_offer(profile)


def liked(measures, tastes):
    return fmean(tastes.liking[measure] for measure in measures)


def after_browsing(ranker, profile, tastes):
    """Its third batch, having added the best of each earlier one, and opened the second best."""
    for _ in range(3):
        batch = [m for m in ranked(ranker, profile) if m not in profile.offered][:BATCH]
        first, second, *_ = best_first({measure: tastes.liking[measure] for measure in batch})
        profile = replace(
            profile,
            offered=(*profile.offered, *batch),
            chosen=profile.chosen | {first},
            opened=profile.opened | {second},
        )
    return batch


def measure_all(households):
    found = defaultdict(list)
    for number in range(households):
        profile, tastes, rng = household(number)
        best = [m for m in best_first(tastes.liking) if m not in profile.skipped]
        found["The best possible ten"].append(liked(best[:LENGTH], tastes))
        found["Most popular"].append(liked(ranked("most-popular", profile)[:LENGTH], tastes))
        for made, each in enumerate(through("choices", profile, tastes, rng)):
            found[f"After {made} choices"].append(liked(ranked("tastes", each)[:LENGTH], tastes))
        rated = through("ratings", profile, tastes, rng)
        found["After 15 ratings"].append(liked(ranked("tastes", rated[-1])[:LENGTH], tastes))
        weighed = through("weights", profile, tastes, rng)[-1]
        for name, each in (("equal", profile), ("set", weighed)):
            found[f"Weights {name}"].append(liked(ranked("utility", each)[:LENGTH], tastes))
            for ranker in ("utility", "inferred-utility"):
                third = after_browsing(ranker, each, tastes)
                found[f"Third batch, weights {name}, {ranker}"].append(liked(third, tastes))
        for length in (5, 10):
            for level in LEVELS:
                few = spread_out(ranked("tastes", rated[8]), STOCK.space, length, level)
                found[f"Diversity of {length} at {level:g}"].append(diversity_of(few, STOCK.space))
                found[f"Liking of {length} at {level:g}"].append(liked(few, tastes))
    return found


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(f"{count:,} SIMULATED households. Liking is in SDs; 0 is the catalogue's mean.")
    for name, values in measure_all(count).items():
        print(f"{name:<50} {fmean(values):6.3f} ± {1.96 * stdev(values) / count**0.5:.3f}")
