"""The tables. Importing this package registers them all."""

from webshop.models import address_uses, desk, outbox, participants, records, site, studies, wishes

__all__ = ["address_uses", "desk", "outbox", "participants", "records", "site", "studies", "wishes"]
