"""SIMULATED households whose tastes may depend on five traits, without a database."""

from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from scipy.stats import t

import rasch
from webshop.catalogue import builtin_catalogue
from webshop.catalogue.scale import starting_scale
from webshop.models.judgements import Reply
from webshop.recommenders import RANKERS, rows
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked, Profile, Stock
from webshop.recommenders.people import People
from webshop.recommenders.teaching import Lesson, teach
from webshop.simulation.tastes import Tastes

CATALOGUE = builtin_catalogue()
SCALE, MEASURES = starting_scale(CATALOGUE), tuple(CATALOGUE.by_id)
TRAITS = tuple("abcde")
TRAIT_NOISE = 0.5  # so a reliability of 0.8
LEARNING = (
    *("most-opened", "segment-popular", "bpr", "hybrid"),
    *("personality-neighbours", "answer-neighbours"),
)


class Household(NamedTuple):
    profile: Profile
    liking: dict


def household(rng, traits_matter):
    """It has answered 13 questions and the traits' statements, and has browsed."""
    traits, ability = rng.normal(size=len(TRAITS)), rng.normal()
    tastes = Tastes(CATALOGUE, rng, traits.tolist(), traits_matter)
    asked = rng.choice(MEASURES, 13, replace=False).tolist()
    done = frozenset(
        m for m in asked if rng.random() < rasch.probability(ability, SCALE.difficulty[m])
    )
    levels = ((traits + rng.normal(0, TRAIT_NOISE, len(traits))) * 4).round().clip(-9, 9) / 9
    page = Page((Asked.READ,), [m for m in MEASURES if m not in done], 1)
    profile = Profile(
        ability,
        done,
        CATALOGUE.reference_home,
        frozenset(asked) - done,
        done,
        tuple(Reply(page, tastes.reply(page, rng)).said),
        dict(zip(TRAITS, levels.tolist(), strict=True)),
    )
    return Household(profile, tastes.liking)


def households(count, traits_matter, seed):
    rng = np.random.default_rng(seed)
    return [household(rng, traits_matter) for _ in range(count)]


def lessons_from(teachers):
    blank, profiles = People(MEASURES, TRAITS), [each.profile for each in teachers]
    opened = np.vstack([blank.measure_row(p.pages(Asked.READ)[0]) for p in profiles])
    answers = np.vstack([blank.measure_row(p.answers) for p in profiles])
    traits = np.vstack([blank.trait_row(p.traits) for p in profiles])
    features = (traits[:, :0], traits[:, :2], traits[:, :0], traits, traits, answers)
    return {name: Lesson(opened, each) for name, each in zip(LEARNING, features, strict=True)}


def stock_from(lessons):
    """As a worker would read it back."""
    return Stock(CATALOGUE, SCALE, people=People.unpack(teach(lessons, MEASURES, TRAITS).pack()))


def liking_of_top_ten(ranker, stock, newcomers, in_rows=False):
    """In SDs, over the first ten that a household has not opened already."""
    found = []
    for profile, liking in newcomers:
        offered, read = RANKERS[ranker].rank(profile, stock, 0).on_offer(profile), profile.read
        if in_rows:
            offered = rows.as_read(rows.deal(offered, CATALOGUE))
        found += [liking[m] for m in offered if m not in read][:10]
    return fmean(found)


def one_site(seed, traits_matter, sizes, newcomers=400):
    """For each number of teachers, how each ranker serves the same other households."""
    everyone, found = households(newcomers + max(sizes), traits_matter, seed), {}
    new, teachers = everyone[:newcomers], everyone[newcomers:]
    for size in sizes:
        stock = stock_from(lessons_from(teachers[:size])) if size else Stock(CATALOGUE, SCALE)
        found[size] = {name: liking_of_top_ten(name, stock, new) for name in LEARNING}
        found[size]["most-opened in rows"] = liking_of_top_ten("most-opened", stock, new, True)
    return found


def lead(sites, one, other):
    """The mean difference, and half its 95% interval.

    It is over sites, as the households of one share the luck of its training.
    """
    gaps = [site[one] - site[other] for site in sites]
    return fmean(gaps), t.ppf(0.975, len(gaps) - 1) * stdev(gaps) / len(gaps) ** 0.5
