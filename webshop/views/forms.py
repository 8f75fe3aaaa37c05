"""Reading a posted form, and collecting what is wrong with it."""

from collections.abc import Mapping
from typing import TypeVar

from email_validator import EmailNotValidError, validate_email
from flask import render_template, request
from flask.typing import ResponseReturnValue

from webshop.journey.contact import Contact
from webshop.language import _

T = TypeVar("T")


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
        picked = {}
        for key, problem in problems.items():
            sent = self.values.getlist(field := f"{prefix}-{key}")
            if len(sent) == 1 and sent[0] in options:
                picked[key] = options[sent[0]]
            self.require(key in picked, field, problem)
        return picked

    def contact(self, *, required: bool) -> Contact | None:
        typed, follow_up = self.values.get("email", "").strip(), "follow_up" in self.values
        if not typed:
            self.require(not required, "email", _("Enter your e-mail address"))
            self.require(
                not follow_up, "email", _("Enter your e-mail address, or untick the follow-up")
            )
            return None
        email = _normalised(typed)
        self.require(email, "email", _("Enter an e-mail address like name@example.org"))
        return Contact(email, follow_up) if email else None

    def page(self, template: str, **context: object) -> ResponseReturnValue:
        return render_template(template, form=self, **context), 400 if self.problems else 200


def _normalised(typed: str) -> str | None:
    # In a mail header, =?...?= would be decoded into some other address.
    if len(typed) > 254 or "=?" in typed:
        return None
    try:
        return validate_email(typed, check_deliverability=False, allow_smtputf8=False).ascii_email
    except EmailNotValidError:
        return None
