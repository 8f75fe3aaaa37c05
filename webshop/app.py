"""The application factory: wiring only."""

from flask import Flask

from webshop import views
from webshop.errors import UserError
from webshop.models.database import connect
from webshop.settings import ROOT, Settings
from webshop.studies.first_start import prepare_instance


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    app = Flask("webshop", root_path=str(ROOT), instance_path=str(settings.instance))
    app.config["SETTINGS"] = settings
    try:
        settings.instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        connect(app, settings)
    except OSError as error:
        raise UserError(f"Cannot keep data in {settings.instance}: {error.strerror}.") from None
    with app.app_context():
        app.secret_key = prepare_instance(settings)
    views.register(app, settings)
    return app
