"""A study in a few figures, for those who offer it: reach, reported savings and barriers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

from webshop.catalogue.savings import Saving
from webshop.exports.cases import Case, cases
from webshop.models.database import snapshot
from webshop.models.records import Status
from webshop.models.studies import Study


@dataclass
class Summary:
    """Households are counted once. What they report is added up over all their rounds."""

    reached: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    planned: Saving = field(default_factory=Saving)
    reported: Saving = field(default_factory=Saving)
    done: Counter[str] = field(default_factory=Counter)
    barriers: Counter[str] = field(default_factory=Counter)
    ticked_off: int = 0  # on a plan, and not yet asked about in a follow-up
    since: date | None = None

    @property
    def reach(self) -> Counter[str]:
        return Counter({stage: len(households) for stage, households in self.reached.items()})

    def add(self, case: Case) -> None:
        participant, home = case.participant, case.trial.home.answers
        self.since = self.since or participant.consented_at.date()
        if case.plan and participant.id not in self.reached["planned"]:
            self.planned = self.planned.plus(case.saving(case.plan))
        stages = {
            "started": True,
            "simulated": participant.simulated,
            "advised": case.trial.has_list,
            "planned": case.plan,
            "asked": case.follow_up_mail and case.follow_up_mail.sent_at,
            "answered": case.followed_up,
            "described": home,
            "tenants": home and not home.owns,
            "hardship": home and home.in_hardship,
        }
        for stage in filter(stages.get, stages):
            self.reached[stage].add(participant.id)
        if case.trial.position > 1:  # its round's follow-up has been counted
            return
        if done := [m for m, status in case.reports.items() if status == Status.DONE]:
            self.reported = self.reported.plus(case.saving(done))
            self.done.update(done)
        self.barriers.update(case.barriers.values())
        if not case.followed_up:
            self.ticked_off += sum(bool(choice.ticked_off_at) for choice in case.choices)


def summarise(study: Study) -> Summary:
    snapshot()
    summary = Summary()
    for case in cases(study):
        summary.add(case)
    return summary
