"""HTTP only: forms in, pages out. What changes is up to `journey`."""

from flask import Flask

from webshop.settings import Settings
from webshop.views import (
    audience,
    desk,
    errors,
    follow_up,
    health,
    landing,
    privacy,
    rates,
    templating,
    transport,
    visit,
    way_back,
)


def register(app: Flask, settings: Settings) -> None:
    rates.configure(app)  # first, so that a refusal costs least
    csrf = transport.configure(app, settings)
    audience.configure(app)
    templating.configure(app)
    errors.configure(app)
    for pages in (
        landing.pages,
        way_back.pages,
        privacy.pages,
        health.pages,
        visit.in_browser,
        desk.desk,
    ):
        app.register_blueprint(pages)
    # The secret in a mailed link does a CSRF token's job, and needs no cookie.
    for mailed in (visit.by_link, follow_up.pages):
        csrf.exempt(mailed)
        app.register_blueprint(mailed)
