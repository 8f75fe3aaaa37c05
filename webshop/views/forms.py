"""Reading a posted form, and collecting what is wrong with it."""

import re
from collections.abc import Container, Mapping
from typing import TypeVar

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from webshop import wording
from webshop.designs.questionnaires import MAX_TEXT
from webshop.designs.schema import Design
from webshop.journey.contact import Contact
from webshop.language import _
from webshop.mail.addresses import normalised
from webshop.views.amounts import readings

T = TypeVar("T")


def ticked(field: str) -> bool:
    """A box is sent as the page has it, or not at all: consent=no is not consent."""
    return bool(all_among(request.form.getlist(field), ("yes", "on")))


def all_among(sent: list[str], offered: Container[str]) -> list[str]:
    """For what a household cannot type: any other value did not come from our page."""
    given = [value for value in sent if value]
    return given if all(value in offered for value in given) else abort(400)


class Form:
    def __init__(self) -> None:
        self.posted = request.method == "POST"
        self.values = request.form
        self.problems: dict[str, str] = {}  # by the id of the field that the summary links to

    @property
    def valid(self) -> bool:
        return self.posted and not self.problems

    def require(self, condition: object, field: str, problem: str) -> None:
        if self.posted and not condition:
            self.problems.setdefault(field, problem)

    def one_each(
        self, prefix: str, problems: Mapping[str, str], options: Mapping[str, T]
    ) -> dict[str, T]:
        """One of `options` for each key of `problems`, from the fields named prefix-key."""
        sent = {key: self._one(f"{prefix}-{key}", options, problems[key]) for key in problems}
        return {key: options[value] for key, value in sent.items() if value in options}

    def one_of(self, field: str, options: Mapping[str, T], problem: str) -> T | None:
        return options.get(self._one(field, options, problem))

    def _one(self, field: str, options: Container[str], problem: str) -> str:
        sent = self.values.getlist(field)
        self.require(len(sent) == 1 and sent[0] in options, field, problem)
        return sent[0] if sent else ""

    def text(self, field: str) -> str:
        return self.values.get(field, "").replace("\r\n", "\n").replace("\0", "").strip()

    def free_text(self, field: str) -> str:
        too_long = _("Use %(limit)s characters or fewer", limit=wording.number(MAX_TEXT))
        self.require(len(text := self.text(field)) <= MAX_TEXT, field, too_long)
        return text

    def amount(
        self, field: str, label: str, plausible: tuple[float, float], units: str = ""
    ) -> float | None:
        """The one plausible reading of what was typed. With none or two, it asks."""
        typed = self.text(field)
        possible = readings(re.sub(units, "", typed, flags=re.I)) if len(typed) <= 100 else set()
        low, high = plausible
        meant = sorted(value for value in possible if low <= value <= high)
        if len(meant) == 1:
            return meant[0]
        if meant:
            first, second = (wording.number(value, "0.###") for value in meant)
            self.problems[field] = _(
                "%(label)s: is it %(first)s or %(second)s?",
                label=label.rstrip("?"),
                first=first,
                second=second,
            )
        else:
            lowest, highest = (wording.number(each, "#,##0.##") for each in plausible)
            self.problems[field] = _(
                "%(label)s: enter a number from %(low)s to %(high)s",
                label=label.rstrip("?"),
                low=lowest,
                high=highest,
            )
        return None

    def contact(self, design: Design | None = None, *, required: bool) -> Contact | None:
        if design and not design.asks_address:
            return None
        typed = self.values.get("email", "").strip()
        follow_up = ticked("follow_up") and bool(design and design.follow_up.by_mail)
        if not typed:
            self.require(not required, "email", _("Enter your e-mail address"))
            self.require(
                not follow_up, "email", _("Enter your e-mail address, or untick the follow-up")
            )
            return None
        email = normalised(typed)
        self.require(email, "email", _("Enter an e-mail address like name@example.org"))
        return Contact(email, follow_up) if email else None

    def page(self, template: str, **context: object) -> ResponseReturnValue:
        return render_template(template, form=self, **context), 400 if self.problems else 200
