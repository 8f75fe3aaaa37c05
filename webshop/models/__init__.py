"""The tables. Importing this package registers them all."""

from webshop.models import desk, outbox, participants, records, site, studies

__all__ = ["desk", "outbox", "participants", "records", "site", "studies"]
