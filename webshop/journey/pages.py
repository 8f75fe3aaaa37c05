"""Which page of a step is open. It follows from what was said, so it needs no storing."""

from webshop.designs.steps import (
    Browse,
    CompareLists,
    Feedback,
    Judging,
    Mood,
    Preferences,
    RateAgain,
)
from webshop.models.participants import Trial
from webshop.recommenders import INTAKES, rows
from webshop.recommenders.intakes import Page, second_rating_page
from webshop.recommenders.listing import MOOD, Asked, Listing, Profile

FEEDBACK = {"surprise": (Asked.KNEW, Asked.LIKES), "feeling": (Asked.VALENCE, Asked.AROUSAL)}


def open_page(trial: Trial, step: Judging, household: Profile) -> Page | None:
    match step:
        case Preferences():
            intake = INTAKES.get(trial.design.arm(trial.arm).intake)
            return intake.next_page(household, trial.stock, step) if intake else None
        case RateAgain():
            return second_rating_page(household, trial.stock, step.count)
        case Mood():
            return None if household.pages(Asked.MOOD) else Page((Asked.MOOD,), list(MOOD), 1)
        case Browse():
            return _browse_page(trial, household)
        case Feedback():
            return _feedback_page(trial, step, household)
        case CompareLists():
            return _comparing_page(trial, household)


def _browse_page(trial: Trial, household: Profile) -> Page | None:
    """In an order of its own, or a model would learn that what comes first is liked."""
    offered = sorted(trial.catalogue.by_id.keys() - household.skipped)
    if not offered or household.pages(Asked.READ):
        return None
    dealt = rows.deal(household.shuffled(offered, "browse"), trial.catalogue)
    return Page((Asked.READ,), rows.as_read(dealt), 1)


def _feedback_page(trial: Trial, step: Feedback, household: Profile) -> Page | None:
    asks = FEEDBACK[step.asks]
    judged = [measure for page in household.pages(asks[-1]) for measure in page]
    offered = Listing(trial.order, [], trial.opens_at or 0).on_offer(household)
    left = [measure for measure in offered if measure not in judged][: step.count - len(judged)]
    done = len(judged)
    return Page(asks, left[:1], done + 1, done, done + len(left)) if left else None


def turns_as_shown(trial: Trial, household: Profile) -> list[str]:
    return household.shuffled([str(n + 1) for n in range(len(trial.design.arms))], "lists")


def _comparing_page(trial: Trial, household: Profile) -> Page | None:
    """The most varied of those that are left, until one is."""
    earlier, turns = household.pages(Asked.VARIED), turns_as_shown(trial, household)
    left = [turn for turn in turns if not any(page.get(turn) for page in earlier)]
    done = len(earlier)
    return Page((Asked.VARIED,), left, done + 1, done, len(turns) - 1) if left[1:] else None
