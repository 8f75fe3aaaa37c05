"""A study in a few figures, for those who offer it: reach, reported savings and barriers."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from webshop.catalogue.savings import Saving
from webshop.exports.cases import Case, cases
from webshop.models.database import snapshot
from webshop.models.records import Status
from webshop.models.studies import Study


@dataclass
class Total:
    kwh: float = 0
    money: float = 0
    co2: float = 0

    def add(self, saving: Saving) -> None:
        self.kwh += saving.kwh
        self.money += saving.money
        self.co2 += saving.co2


@dataclass
class Summary:
    """Households are counted once. What they report is added up over all their rounds."""

    reach: Counter[str] = field(default_factory=Counter)
    planned: Total = field(default_factory=Total)
    reported: Total = field(default_factory=Total)
    done: Counter[str] = field(default_factory=Counter)
    barriers: Counter[str] = field(default_factory=Counter)
    ticked_off: int = 0  # on a plan, and not yet asked about in a follow-up
    simulated: int = 0
    since: date | None = None

    def add(self, case: Case) -> None:
        if case.trial.round == 1:
            self._add_household(case)
        if done := [m for m, status in case.reports.items() if status == Status.DONE]:
            self.reported.add(case.saving(done))
            self.done.update(done)
        self.barriers.update(case.barriers.values())
        if not case.followed_up:
            self.ticked_off += sum(bool(choice.ticked_off_at) for choice in case.choices)

    def _add_household(self, case: Case) -> None:
        trial, home = case.trial, case.trial.home.answers
        stages = {
            "started": True,
            "advised": trial.arm,
            "planned": case.choices,
            "asked": case.follow_up_mail and case.follow_up_mail.sent_at,
            "answered": case.followed_up,
            "described": home,
            "tenants": home and not home.owns,
            "hardship": home and home.in_hardship,
        }
        self.reach.update(stage for stage, reached in stages.items() if reached)
        self.planned.add(case.planned_saving)
        self.simulated += case.participant.simulated
        self.since = self.since or case.participant.consented_at.date()


def summarise(study: Study) -> Summary:
    snapshot()
    summary = Summary()
    for case in cases(study):
        summary.add(case)
    return summary
