"""Making a trial's list from its arm's parts, and changing it as the household asks."""

from collections.abc import Set
from dataclasses import replace
from statistics import fmean

import msgspec
from msgspec import structs

from webshop.designs.arms import Arm
from webshop.models.participants import ListFacts, Trial
from webshop.recommenders import RANKERS, RERANKERS, three_lists
from webshop.recommenders.attributes import sorted_by
from webshop.recommenders.diversity import diversity_of
from webshop.recommenders.listing import Listing, Profile, best_first, from_the_top
from webshop.recommenders.prospects import prospects


def make_list(trial: Trial, household: Profile, keep: Set[str] = frozenset()) -> None:
    """A short list also has `keep`: what the household has marked, which must stay in view."""
    arm, stock, highlight = trial.design.arm(trial.arm), trial.stock, trial.design.shop.highlight
    listing = RANKERS[arm.ranker].rank(household, stock, highlight)
    trial.list_json = None
    if arm.length:
        short = _next_few(
            trial, arm, listing, replace(household, skipped=household.skipped.union(keep))
        )
        listing = from_the_top(short + sorted(keep), household, highlight)
    trial.order, trial.highlighted = listing.order, listing.highlighted
    trial.opens_at = listing.opens_at
    if arm.layout == "three-lists":
        likely = prospects(household, stock.catalogue, stock.scale)
        trial.lists = three_lists.deal(listing, household, likely)


def add_batch(trial: Trial, household: Profile) -> None:
    """What has been shown stays where it is, so that nothing moves under the household's thumb."""
    arm, household = trial.design.arm(trial.arm), replace(household, offered=tuple(trial.order))
    listing = RANKERS[arm.ranker].rank(household, trial.stock, 0)
    trial.order = trial.order + _next_few(trial, arm, listing, household)


def sort_list(trial: Trial, column: str) -> None:
    """`column` is an attribute, with a minus for worst first."""
    trial.order = sorted_by(trial.order, column, trial.stock.catalogue, trial.home)
    _note(trial, sorted_by=column)


def _next_few(trial: Trial, arm: Arm, listing: Listing, household: Profile) -> list[str]:
    ranked = [m for m in listing.on_offer(household) if m not in household.offered]
    few = ranked[: arm.length]
    if arm.length and arm.reranker != "none":
        few = RERANKERS[arm.reranker].pick(ranked, trial.stock.space, arm.length, arm.diversity)
    before = len(household.offered)
    _note(trial, ranks=trial.list_facts.ranks | {m: before + ranked.index(m) + 1 for m in few})
    if few and not before and "space" in trial.design.parts:
        space = trial.stock.space
        popular = best_first(space.popularity)
        obscurity = fmean(popular.index(measure) / max(1, len(popular) - 1) for measure in few)
        _note(trial, diversity=diversity_of(few, space), obscurity=obscurity)
    return few


def _note(trial: Trial, **facts: object) -> None:
    noted: ListFacts = structs.replace(trial.list_facts, **facts)
    trial.list_json = msgspec.json.encode(noted).decode()
