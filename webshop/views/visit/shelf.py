"""What the shop's layouts share: the basket and the script's batches."""

import msgspec
from flask import g, get_template_attribute, request
from flask.typing import ResponseReturnValue

from webshop.errors import UserError
from webshop.journey.choose import save_activity
from webshop.journey.events import Batch
from webshop.models.participants import Trial
from webshop.models.plans import Marks, chosen_measures, marks
from webshop.views.forms import all_among
from webshop.views.visit.cards import PARTS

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
