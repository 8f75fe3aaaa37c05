"""The settings of the site that is serving this request."""

from flask import current_app

from webshop.settings import Settings


def settings() -> Settings:
    configured: Settings = current_app.config["SETTINGS"]
    return configured
