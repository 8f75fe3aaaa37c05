"""Anyone can type anyone's address, so one mailbox gets only so much mail."""

from webshop.models.address_uses import note_use, uses_by_day
from webshop.models.database import now
from webshop.models.site import fingerprint

A_DAY, A_MONTH = 5, 10  # of each kind


def take_allowance(address: str, kind: str) -> bool:
    """Call inside a transaction, during the sender's turn."""
    mailbox = fingerprint(_mailbox(address), kind)
    uses = uses_by_day(mailbox)
    if allowed := uses.get(now().date(), 0) < A_DAY and sum(uses.values()) < A_MONTH:
        note_use(mailbox)
    return allowed


def _mailbox(address: str) -> str:
    """The spellings that reach one person count together."""
    name, _, domain = address.lower().rpartition("@")
    name = name.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        return f"{name.replace('.', '')}@gmail.com"
    return f"{name}@{domain}"
