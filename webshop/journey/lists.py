"""Making a trial's list from its arm's parts, and changing it as the household asks."""

from collections.abc import Set
from dataclasses import replace
from statistics import fmean

import msgspec
from msgspec import structs

from webshop.catalogue import Catalogue
from webshop.designs.arms import Arm
from webshop.models.participants import ListFacts, Trial
from webshop.recommenders import RANKERS, RERANKERS, rows, three_lists
from webshop.recommenders.attributes import sorted_by
from webshop.recommenders.diversity import diversity_of
from webshop.recommenders.listing import Listing, Profile, best_first, from_the_top
from webshop.recommenders.prospects import prospects


def make_list(trial: Trial, household: Profile, keep: Set[str] = frozenset()) -> None:
    """A short list also has `keep`: what was marked in an earlier round."""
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
    _deal(trial, arm, listing, household)


def renew_list(trial: Trial, household: Profile) -> None:
    """After the home has changed. A short list is topped up, so that its record stands."""
    arm = trial.design.arm(trial.arm)
    if not arm.length:
        make_list(trial, household)
        return
    add_batch(trial, household, arm.length - len(set(trial.order) - household.skipped))
    listing = from_the_top(trial.order, household, trial.design.shop.highlight)
    trial.highlighted = listing.highlighted
    _deal(trial, arm, listing, household)


def add_batch(trial: Trial, household: Profile, most: int | None = None) -> None:
    """What has been shown stays where it is, so that nothing moves under the household's thumb."""
    arm, household = trial.design.arm(trial.arm), replace(household, offered=tuple(trial.order))
    listing = RANKERS[arm.ranker].rank(household, trial.stock, 0)
    if most is None or most > 0:
        trial.order = trial.order + _next_few(trial, arm, listing, household, most)


def sort_list(trial: Trial, column: str) -> None:
    """`column` is an attribute, with a minus for worst first."""
    trial.order = sorted_by(trial.order, column, trial.stock.catalogue, trial.home)
    note(trial, sorted_by=column)


def _deal(trial: Trial, arm: Arm, listing: Listing, household: Profile) -> None:
    if arm.layout == "three-lists":
        likely = prospects(household, trial.stock.catalogue, trial.scale)
        trial.lists = three_lists.deal(listing, household, likely)
    elif arm.layout == "rows":
        stock = trial.stock
        trial.lists = rows.deal(listing.on_offer(household), stock.catalogue)
        shown = rows.as_read(trial.lists)
        trial.order, trial.opens_at = list(dict.fromkeys(shown + trial.order)), 0
        baseline = RANKERS[trial.design.arms[0].ranker].rank(household, stock, 0)
        usual = rows.as_read(rows.deal(baseline.on_offer(household), stock.catalogue))
        note(trial, like_baseline=rows.rank_correlation(shown, usual))


def _next_few(
    trial: Trial, arm: Arm, listing: Listing, household: Profile, most: int | None = None
) -> list[str]:
    ranked = [m for m in listing.on_offer(household) if m not in household.offered]
    candidates = _without_second_choices(ranked, trial.stock.catalogue)
    few = candidates[: most or arm.length]
    if few and arm.reranker != "none":
        reranker, level = RERANKERS[arm.reranker], arm.diversity
        if reranker.level:
            level = reranker.level(*(household.traits[name] for name in reranker.traits))
            note(trial, level=level)
        few = reranker.pick(candidates, trial.stock.space, len(few), level)
    before = len(household.offered)
    note(trial, ranks=trial.list_facts.ranks | {m: before + ranked.index(m) + 1 for m in few})
    if few and not before and "space" in trial.design.parts:
        space = trial.stock.space
        popular = best_first(space.popularity)
        obscurity = fmean(popular.index(measure) / max(1, len(popular) - 1) for measure in few)
        note(trial, diversity=diversity_of(few, space), obscurity=obscurity)
    return few


def _without_second_choices(ranked: list[str], catalogue: Catalogue) -> list[str]:
    """A list of five has no room for a boiler, a heat pump and a hybrid."""
    best: dict[object, str] = {}
    for measure in ranked:
        best.setdefault(catalogue.by_id[measure].alternatives or (measure,), measure)
    return list(best.values())


def note(trial: Trial, **facts: object) -> None:
    noted: ListFacts = structs.replace(trial.list_facts, **facts)
    trial.list_json = msgspec.json.encode(noted).decode()
