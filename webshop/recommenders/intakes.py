"""What an arm asks to learn a household's preferences. Each page follows from what was said."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from webshop.recommenders.attributes import ATTRIBUTES
from webshop.recommenders.diversity import far_apart
from webshop.recommenders.listing import Asked, Profile, Said, Stock, best_first
from webshop.recommenders.taste import liking

THIS_MONTH = 2


class Sizes(Protocol):
    @property
    def choices(self) -> int: ...
    @property
    def choice_size(self) -> int: ...
    @property
    def ratings(self) -> int: ...
    @property
    def ask_since(self) -> bool: ...


@dataclass(frozen=True)
class Page:
    asks: tuple[Asked, ...]  # about each of its subjects
    subjects: list[str]
    number: int
    done: int = 0  # of `needed`; a page that was skipped does not count
    needed: int = 1


@dataclass(frozen=True)
class Intake:
    about: str
    next_page: Callable[[Profile, Stock, Sizes], Page | None]
    uses_space: bool = False


def weights_page(profile: Profile, _stock: Stock, _sizes: Sizes) -> Page | None:
    return None if profile.weights else Page((Asked.WEIGHT,), list(ATTRIBUTES), 1)


def choice_page(profile: Profile, stock: Stock, sizes: Sizes) -> Page | None:
    """After each choice more of the least liked are dropped, until two sets' worth are left."""
    earlier, size = profile.pages(Asked.PICK), sizes.choice_size
    gone = profile.skipped | {measure for page in earlier for measure in page if page[measure]}
    left = [measure for measure in best_first(liking(profile, stock.space)) if measure not in gone]
    if len(earlier) >= sizes.choices or len(left) < 2:
        return None
    to_go = 1 - len(earlier) / max(1, sizes.choices - 1)
    kept = left[: 2 * size + round(to_go * max(0, len(left) - 2 * size))]
    # The furthest apart would be much the same each time.
    fresh = [measure for measure in kept if not (earlier and measure in earlier[-1])]
    shown = far_apart(fresh if len(fresh) >= size else kept, stock.space, size)
    number = len(earlier) + 1
    in_order = profile.shuffled(shown, f"set {number}")
    return Page((Asked.PICK,), in_order, number, len(earlier), sizes.choices)


def rating_page(profile: Profile, stock: Stock, sizes: Sizes) -> Page | None:
    """At random. Where the time since doing it is asked, up to half are ones that are done."""
    earlier, rated = profile.pages(Asked.RATING), len(profile.ratings)
    every = profile.shuffled(sorted(stock.catalogue.by_id), "ratings")
    done = [m for m in every if sizes.ask_since and m in profile.done][: sizes.ratings // 2]
    line = done + [measure for measure in every if measure not in profile.skipped]
    line[: sizes.ratings] = profile.shuffled(line[: sizes.ratings], "mixed")
    asked = {measure for page in earlier for measure in page}
    left = [measure for measure in line if measure not in asked]
    if not left or rated >= sizes.ratings or len(earlier) >= 2 * sizes.ratings:
        return None
    asks = (Asked.SINCE, Asked.RATING) if sizes.ask_since else (Asked.RATING,)
    return Page(asks, left[:1], len(earlier) + 1, rated, sizes.ratings)


def done_by_now(said: list[Said], stock: Stock) -> set[str]:
    """A job that was ever done, or a habit that was kept up this month."""
    by_id = stock.catalogue.by_id
    return {
        each.subject
        for each in said
        if each.asked == Asked.SINCE
        and each.value
        and (each.value <= THIS_MONTH or by_id[each.subject].effort != "habit")
    }


def second_rating_page(profile: Profile, stock: Stock, count: int) -> Page | None:
    again, done = rated_again(profile, stock, count), len(profile.pages(Asked.SECOND_RATING))
    if done >= len(again):
        return None
    return Page((Asked.SECOND_RATING,), [again[done]], done + 1, done, len(again))


def rated_again(profile: Profile, stock: Stock, count: int) -> list[str]:
    rated = sorted(profile.ratings.keys() & stock.catalogue.by_id.keys())
    return profile.shuffled(rated, "again")[:count]
