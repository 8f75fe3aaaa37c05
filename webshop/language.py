"""The language in which a page or a mail is being written, and what things are called in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

Language = Literal["en", "nl"]
NAMES: dict[Language, str] = {"en": "English", "nl": "Nederlands"}
SOURCE: Language = "en"
TRANSLATIONS = Path(__file__).parent / "translations"

Text = Annotated[str, Meta(pattern=r"\S", max_length=2000)]
Phrase = Text | Annotated[dict[Language, Text], Meta(min_length=1)]
"""In a design or a homes file: one text for every language, or one for each."""
OptionalPhrase = str | dict[Language, str]

spoken: ContextVar[Language] = ContextVar("language", default=SOURCE)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    before = spoken.set(language)
    try:
        yield
    finally:
        spoken.reset(before)


def say(phrase: Phrase, language: Language | None = None) -> str:
    if isinstance(phrase, str):
        return phrase
    return phrase.get(language or spoken.get()) or next(iter(phrase.values()), "")


def gettext(message: str) -> str:
    return _messages(spoken.get()).get(message, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    """English and Dutch form their plurals alike."""
    return gettext(singular if count == 1 else plural)


def _(message: str, **values: object) -> str:
    return gettext(message) % values


def later(message: str) -> str:
    """Marks a constant for translation. `gettext` translates it where it is shown."""
    return message


@cache
def _messages(language: Language) -> dict[str, str]:
    if language == SOURCE:
        return {}
    from babel.messages.pofile import read_po

    found: dict[str, str] = {}
    with (TRANSLATIONS / f"{language}.po").open("rb") as file:
        for message in read_po(file):
            if isinstance(message.id, str):
                found[message.id] = str(message.string)
            else:
                found.update(zip(message.id, message.string or (), strict=True))
    return found
