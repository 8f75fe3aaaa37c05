"""Whether a site holds only what its first start put there."""

from sqlalchemy import Connection, func, inspect, select, table

from webshop.models.site import (
    FRONT_STUDY,
    LEARNING,
    MAIL_OUTAGE,
    SECRET,
    SERVED_SMTP,
    SERVED_URL,
    SiteValue,
)

# A row in any other table counts as data.
MOST_ROWS = {"alembic_version": 1, "study": 2, "scale_version": 1, "catalogue_version": 1}
OWN_TABLES = ("site_value", "ticket")  # without an account, tickets are the desk's first links
OWN_VALUES = {SECRET, FRONT_STUDY, SERVED_URL, SERVED_SMTP, LEARNING, MAIL_OUTAGE}


def is_untouched(connection: Connection) -> bool:
    for name in inspect(connection).get_table_names():
        rows = connection.scalar(select(func.count()).select_from(table(name))) or 0
        if name not in OWN_TABLES and rows > MOST_ROWS.get(name, 0):
            return False
    return set(connection.scalars(select(SiteValue.name))) <= OWN_VALUES
