"""Whom a page is for: in whose name it is shown, and in which language."""

from collections.abc import Sequence
from urllib.parse import quote, urlencode

from flask import Flask, abort, g, redirect, request, session

from webshop.journey.contact import choose_language
from webshop.language import NAMES, SOURCE, Language, spoken
from webshop.models.participants import Trial
from webshop.models.studies import Study


def configure(app: Flask) -> None:
    @app.teardown_request
    def forget(_error: BaseException | None) -> None:
        spoken.set(SOURCE)  # the thread goes on to serve someone else


def address_visitor(study: Study | None = None) -> None:
    """Someone who has not started: by their own choice, or else by their browser's."""
    offered = _show(study)
    if asked := _first_of(offered, request.args.getlist("lang")):
        session["language"] = asked
    wishes = [tag[:2].lower() for tag, quality in request.accept_languages if quality]
    spoken.set(_first_of(offered, [session.get("language"), *wishes]) or offered[0])


def address_household(trial: Trial) -> None:
    """Its mail follows its choice too. So that takes a POST, which no link scanner sends."""
    participant = trial.participant
    asked = _first_of(_show(participant.study), request.args.getlist("lang"))
    if asked and request.method == "POST":
        choose_language(trial, asked)
        abort(redirect(here(), 303))
    g.trial = trial
    spoken.set(participant.language)


def here(**changes: str) -> str:
    """This page, with what its link says about the household."""
    query = urlencode(
        {name: sent for name, sent in request.args.lists() if name != "lang"} | changes, doseq=True
    )
    return request.script_root + quote(request.path) + (query and f"?{query}")


def _show(study: Study | None) -> Sequence[Language]:
    languages = study.design.languages if study else tuple(NAMES)
    g.languages = languages
    if study:
        g.study, g.organiser = study, study.organiser
    return languages


def _first_of(offered: Sequence[Language], wishes: Sequence[str | None]) -> Language | None:
    return next((each for wish in wishes for each in offered if each == wish), None)
