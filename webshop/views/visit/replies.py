"""Reading what was said on a page of an intake, or of another step that asks for judgements."""

from flask import abort

from webshop import labels
from webshop.language import _, gettext
from webshop.models.judgements import Reply
from webshop.recommenders.attributes import ATTRIBUTES
from webshop.recommenders.intakes import Page
from webshop.recommenders.listing import Asked
from webshop.views.forms import Form, all_among

Values = dict[tuple[Asked, str], int | None]
CANNOT_SAY = "unsure"
MOST_DIGITS = 9  # of milliseconds: eleven days


def read_reply(form: Form, page: Page) -> Reply:
    """Whole only if the form is still valid."""
    values = READERS[page.asks[-1]](form, page)
    return Reply(page, values, _opened(form, page), _on_screen_ms(form))


def read_weights(form: Form) -> dict[str, int]:
    problems = {
        name: _("Say how much this matters: %(what)s", what=gettext(labels.ATTRIBUTES[name][0]))
        for name in ATTRIBUTES
    }
    return form.one_each("weight", problems, _as_numbers(labels.WEIGHTS))


def _weights(form: Form, _page: Page) -> Values:
    return {(Asked.WEIGHT, name): weight for name, weight in read_weights(form).items()}


def _pick(form: Form, page: Page) -> Values:
    [picked] = all_among([form.values.get("pick", "")], page.subjects) or abort(400)
    return {(page.asks[0], subject): int(subject == picked) for subject in page.subjects}


def _rating(form: Form, page: Page) -> Values:
    values, [measure] = Values(), page.subjects
    if Asked.SINCE in page.asks:
        since = form.one_of("since", _as_numbers(labels.SINCE), _("Say when you last did this"))
        values[Asked.SINCE, measure] = since
    options = {**_as_numbers(labels.RATINGS), CANNOT_SAY: None}
    rating = form.one_of("rating", options, _("Say how much you like this"))
    return values | {(page.asks[-1], measure): rating}


def _read(form: Form, page: Page) -> Values:
    ticked = all_among(form.values.getlist("interesting"), page.subjects)
    read = {*ticked, *(_opened(form, page) or ())}
    return {(Asked.READ, measure): int(measure in read) for measure in page.subjects}


def _surprise(form: Form, page: Page) -> Values:
    problems = {
        Asked.KNEW: _("Say whether you knew this"),
        Asked.LIKES: _("Say whether you like it"),
    }
    return {
        (asked, page.subjects[0]): form.one_of(asked, _as_numbers(labels.YES_NO), problem)
        for asked, problem in problems.items()
    }


def _mood(form: Form, _page: Page) -> Values:
    return {(Asked.MOOD, name): value for name, value in _feelings(form).items()}


def _feeling(form: Form, page: Page) -> Values:
    return {(Asked(name), page.subjects[0]): value for name, value in _feelings(form).items()}


def _feelings(form: Form) -> dict[str, int | None]:
    problems = {"valence": _("Pick one of the faces"), "arousal": _("Pick one of the waves")}
    return {
        name: form.one_of(name, _as_numbers(labels.FEELINGS[name]), problem)
        for name, problem in problems.items()
    }


READERS = {
    Asked.WEIGHT: _weights,
    Asked.PICK: _pick,
    Asked.RATING: _rating,
    Asked.SECOND_RATING: _rating,
    Asked.READ: _read,
    Asked.MOOD: _mood,
    Asked.LIKES: _surprise,
    Asked.AROUSAL: _feeling,
    Asked.VARIED: _pick,
}


def _as_numbers(options: dict[str, str]) -> dict[str, int]:
    return {value: int(value) for value in options}


def _opened(form: Form, page: Page) -> frozenset[str] | None:
    """Only the script sends this field."""
    if "opened" not in form.values:
        return None
    return frozenset(all_among(form.values["opened"].split(), page.subjects))


def _on_screen_ms(form: Form) -> int | None:
    sent = form.values.get("on_screen_ms", "")
    return int(sent) if sent.isascii() and sent.isdigit() and len(sent) <= MOST_DIGITS else None
