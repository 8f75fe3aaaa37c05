"""Making an instance ready, whether it is new or from an earlier release."""

from secrets import token_hex

from sqlalchemy.exc import DBAPIError

from webshop.designs import BUILTIN, read_design
from webshop.errors import UserError
from webshop.models.migrations import migrated
from webshop.models.site import FRONT_STUDY, SECRET, set_site_value, site_value
from webshop.studies.lifecycle import add_study


def prepare_instance() -> str:
    """Returns the site's secret."""
    try:
        with migrated():
            if not (secret := site_value(SECRET)):
                secret = token_hex(32)
                set_site_value(SECRET, secret)
                for name in ("tailoring", "advice"):
                    add_study(read_design(BUILTIN[name]), name, opened=True)
                set_site_value(FRONT_STUDY, "tailoring")
    except DBAPIError as error:
        raise UserError(f"Cannot open the database: {error.orig}") from None
    return secret
