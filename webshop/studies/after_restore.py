"""Honouring again what participants asked for after a backup was made."""

from collections import Counter
from pathlib import Path

from flask import current_app

from webshop.backup import file
from webshop.journey.contact import stop_mail
from webshop.journey.trials import trial_of
from webshop.journey.withdraw import withdraw
from webshop.models.wishes import WishKind, whose


def repeat_wishes(replaced: Path) -> Counter[str] | None:
    """From the copy of what the restore replaced. None if that is damaged, or another site."""
    if not file.is_backup(replaced):
        return None
    with file.reading(replaced) as copy:
        if file.contents_of(copy).secret != current_app.secret_key:
            return None
        known = copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'wish'").fetchone()
        wishes = (
            copy.execute("SELECT participant_id, kind, whose FROM wish").fetchall() if known else []
        )
    repeated: Counter[str] = Counter()
    for number, kind, owner in wishes:
        trial = trial_of(number)
        if not trial or whose(trial.participant) != owner:
            continue
        if kind == WishKind.ERASE or trial.participant.has_address:
            (withdraw if kind == WishKind.ERASE else stop_mail)(trial)
            repeated[kind] += 1
    return repeated
