"""Working through a plan: when each measure will be done, and ticking it off."""

from dataclasses import dataclass
from datetime import date

from webshop.journey.trials import changing
from webshop.models.database import now
from webshop.models.participants import Trial
from webshop.models.plans import choices


@dataclass(frozen=True)
class Progress:
    planned_for: date | None
    ticked_off: bool


def note_progress(trial: Trial, progress: dict[str, Progress]) -> None:
    with changing(trial):
        if trial.closed:
            return
        for measure, choice in choices(trial).items():
            if new := progress.get(measure):
                choice.planned_for = new.planned_for
                choice.ticked_off_at = (choice.ticked_off_at or now()) if new.ticked_off else None
