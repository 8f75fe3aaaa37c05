"""The scale learns from the site's own households."""

from msgspec.structs import replace

from webshop.errors import UserError
from webshop.models.database import snapshot, transaction
from webshop.models.desk import log
from webshop.models.studies import ScaleVersion, materials
from webshop.studies.attempts import note_attempt, present_mark
from webshop.studies.fitting import Refused, learn_screened
from webshop.studies.follow_through import learn_follow_through
from webshop.studies.intake import intake_answers
from webshop.studies.scale_checks import check
from webshop.studies.versions import add_scale, base_scale, latest_scale


class NothingNew(UserError):
    """A new version would be the same as the latest."""


def recalibrate(*, unattended: bool = False) -> ScaleVersion:
    """By hand, it screens only designs that keep learning, and the operator is the check."""
    with transaction():
        latest = latest_scale()
        base = base_scale(latest.catalogue_id)
    snapshot()
    pinned = materials(base.id)
    intake = intake_answers(pinned.catalogue)
    if not len(intake):
        raise NothingNew(
            "No household has answered the questions yet, so there is nothing to learn."
        )
    learnt = learn_screened(pinned.scale, intake, intake.in_learning_design | unattended)
    follow_through = learn_follow_through(pinned.catalogue, learnt.scale)
    scale = replace(learnt.scale, follow_through=follow_through)

    kept = int(learnt.kept.sum())
    origin = f"learnt from {kept:,} household(s) and version {base.id}"
    if left_out := len(intake) - kept:
        origin += f", leaving out {left_out:,} as too fast or careless"
    with transaction():
        latest = latest_scale()
        if latest.catalogue_id != base.catalogue_id:
            raise UserError("The measures or homes were changed meanwhile. Recalibrate again.")
        if base_scale(latest.catalogue_id).id != base.id:
            raise UserError("A scale was imported meanwhile. Recalibrate again to learn from it.")
        present = materials(latest.id).scale
        if scale == present:
            raise NothingNew(f"There are no new answers since version {latest.id}.")
        if unattended:
            check(learnt, pinned.scale, present)
        log(f"recalibrated the scale: {origin}", by="scheduler" if unattended else None)
        return add_scale(base.catalogue_id, scale, origin, base_id=base.id)


def recalibrate_unattended() -> ScaleVersion:
    """And note how it went. Any other failure goes unnoted, so the scheduler tries again."""
    mark = present_mark()
    try:
        version = recalibrate(unattended=True)
    except (Refused, NothingNew) as outcome:
        note_attempt(mark, outcome.reason if isinstance(outcome, Refused) else None)
        raise
    note_attempt(mark, None)
    return version
