"""How often a measure is really carried out, from the follow-ups."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import select

import rasch
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.models.database import db
from webshop.models.participants import Participant, Trial, home_of
from webshop.models.records import Choice, FollowUp, Mark, Report, Status
from webshop.models.studies import all_studies, materials
from webshop.recommenders.prospects import FOLLOW_THROUGH, feasibility

ENOUGH_REPORTS = 30
# However many say "all done" or "all dropped", a rate stays within these times the assumed.
LEAST, MOST = 0.2, 3
CARRIED_OUT = (Status.DONE, Status.ARRANGED)  # an installer rarely comes within four weeks


@dataclass
class Tally:
    reports: int = 0
    done: int = 0
    ready: float = 0  # how many would have done it if everyone who could followed through

    def add(self, done: bool, ready: float) -> None:
        self.reports, self.done, self.ready = self.reports + 1, self.done + done, self.ready + ready


def learn_follow_through(catalogue: Catalogue, scale: Scale) -> dict[str, float]:
    """A measure's own rate once it has enough reports, and before that the rate of its effort."""
    tallies: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
    reported = (
        select(Trial.ability, Trial.scale_id, Trial.home_json)
        .add_columns(Report.measure_id, Report.status)
        .join(Trial.participant)
        .join(FollowUp)
        .join(Report)
        .join(Choice, (Choice.trial_id == Trial.id) & (Choice.measure_id == Report.measure_id))
        .where(Choice.mark == Mark.CHOSEN, Report.status != Status.BEFORE, ~FollowUp.blind)
        # A later round's plan holds what was put off before, which would be counted again.
        .where(Trial.round == 1, Participant.teaches_the_scale(all_studies()))
        .order_by(Trial.id)
    )
    for row in db.session.execute(reported).all():
        if measure := catalogue.by_id.get(row.measure_id):
            shown = materials(row.scale_id).catalogue
            ready = float(rasch.probability(row.ability, scale.difficulty[measure.id]))
            ready *= feasibility(shown.by_id[measure.id], home_of(shown, row.home_json, ()))
            for key in (("measure", measure.id), ("effort", measure.effort)):
                tallies[key].add(row.status in CARRIED_OUT, ready)

    learnt = {}
    for measure in catalogue.measures:
        assumed = FOLLOW_THROUGH[measure.effort]
        for tally in (tallies["measure", measure.id], tallies["effort", measure.effort]):
            if tally.reports >= ENOUGH_REPORTS and tally.ready:
                rate = tally.done / tally.ready
                learnt[measure.id] = min(max(rate, assumed * LEAST), assumed * MOST)
                break
    return learnt
