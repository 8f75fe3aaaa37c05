"""What the shop's layouts share: the cards, the basket and the script's batches."""

from functools import lru_cache
from typing import NamedTuple

import msgspec
from flask import g, get_template_attribute, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from webshop.catalogue import Catalogue
from webshop.catalogue.home import Home
from webshop.errors import UserError
from webshop.journey.choose import save_activity
from webshop.journey.events import Batch
from webshop.language import Language, spoken
from webshop.models.participants import Trial
from webshop.models.plans import Marks, chosen_measures, marks
from webshop.views.forms import all_among

PARTS = "parts/measures.html"
LIVE_PARTS = ("count", "total", "list")


def save_batch(trial: Trial) -> ResponseReturnValue:
    """Answers with the basket's contents, so that the script need not know how savings add up."""
    return basket(trial, save_activity(trial, sent_batch()))


def shown_marks(trial: Trial) -> Marks:
    """A browser that came by an id alone is not shown what another has picked."""
    return {} if "by_id" in g else marks(trial)


def once_ticked(trial: Trial) -> set[str]:
    """What the page showed as ticked, and so what it can untick."""
    return set(all_among(request.form.get("ever_ticked", "").split(), trial.catalogue.by_id))


def sent_batch() -> Batch:
    try:
        return msgspec.json.decode(request.form.get("events") or "[]", type=Batch)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise UserError(f"We could not read the page's log of events ({error}).") from None


def basket(trial: Trial, marked: Marks) -> dict[str, str]:
    if "by_id" in g:
        return dict.fromkeys(LIVE_PARTS, "")
    chosen, home = chosen_measures(trial, marked), trial.home
    return {
        part: get_template_attribute(PARTS, f"basket_{part}")(chosen, home) for part in LIVE_PARTS
    }


class Card(NamedTuple):
    head: Markup
    body: Markup
    unticked: Markup


class Cards(dict[str, Card]):
    """What is the same for everyone in such a home, and most of a page's work. Drawn once."""

    def __init__(self, catalogue: Catalogue, home: Home, heading: str) -> None:
        self.measures, self.home, self.heading = catalogue.by_id, home, heading

    def __missing__(self, measure_id: str) -> Card:
        measure = self.measures[measure_id]
        head = get_template_attribute(PARTS, "card_head")(measure, self.heading)
        body = get_template_attribute(PARTS, "card_body")(measure, self.home)
        # The three lists, with their smaller headings, have buttons of their own.
        ticks = (
            get_template_attribute(PARTS, "card_ticks")(measure_id)
            if self.heading == "h2"
            else Markup()
        )
        self[measure_id] = Card(head, body, ticks)
        return self[measure_id]


def cards(trial: Trial, heading: str) -> Cards:
    return _cards(trial.catalogue, trial.home, heading, spoken.get())


@lru_cache(maxsize=64)
def _cards(catalogue: Catalogue, home: Home, heading: str, _language: Language) -> Cards:
    return Cards(catalogue, home, heading)
