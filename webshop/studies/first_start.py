"""Making an instance ready, whether it is new or from an earlier release."""

from functools import partial
from secrets import token_hex

from sqlalchemy.exc import DBAPIError

from webshop.backup.automatic import keep_before_upgrade
from webshop.designs import BUILTIN, read_design
from webshop.errors import UserError
from webshop.models.database import db
from webshop.models.migrations import LATEST, migrated, refuse_newer, stored_revision
from webshop.models.site import FRONT_STUDY, SECRET, set_site_value, site_value
from webshop.models.trouble import first_line, storage_trouble
from webshop.settings import Settings
from webshop.studies.lifecycle import add_study


def prepare_instance(settings: Settings) -> str:
    """Returns the site's secret. An instance that is ready is only read."""
    try:
        refuse_newer(revision := stored_revision(db.session.connection()))
        if revision == LATEST and (secret := site_value(SECRET)):
            return secret
        with migrated(partial(keep_before_upgrade, settings)):
            return site_value(SECRET) or _start_site()
    except DBAPIError as error:
        cause = storage_trouble(error) or first_line(error)
        raise UserError(f"Cannot open the database: {cause}.") from None


def _start_site() -> str:
    set_site_value(SECRET, secret := token_hex(32))
    for name in ("tailoring", "advice"):
        add_study(read_design(BUILTIN[name]), name, opened=True)
    set_site_value(FRONT_STUDY, "tailoring")
    return secret
