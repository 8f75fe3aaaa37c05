"""The latent space learns from the site's own households, or from a table."""

import msgspec
from sqlalchemy import select

from webshop.errors import UserError
from webshop.models.database import db, snapshot, transaction
from webshop.models.desk import log
from webshop.models.site import lock_site
from webshop.models.spaces import SpaceVersion, choose_space
from webshop.models.studies import materials
from webshop.recommenders.learned.from_prior import corrected, held_out_losses
from webshop.recommenders.space import Learnt, from_attributes
from webshop.studies.evidence import Evidence, refuse_too_little
from webshop.studies.site_evidence import site_evidence
from webshop.studies.versions import latest_scale

DECIMALS = 4


def train_space(from_table: Evidence | None = None) -> str:
    """Makes a version for new studies, and says how it went."""
    with transaction():
        scale_id = latest_scale().id
    snapshot()
    pinned = materials(scale_id)
    evidence = from_table or site_evidence(pinned.catalogue)
    measures = evidence.said.items
    if measures != tuple(pinned.catalogue.by_id):
        raise UserError("The measures were changed meanwhile. Train again.")
    refuse_too_little(evidence)

    prior = from_attributes(pinned.catalogue, pinned.scale)
    before, after = held_out_losses(prior, evidence.answers, evidence.said)
    compared = (
        f"On people left out of its training, its prediction error (log loss) is {after:.3f}, "
        f"against {before:.3f} for the attributes."
    )
    if not after < before:
        raise UserError(
            f"A space learnt from {evidence.who} would be no better than the one from the "
            f"attributes, so nothing has changed. {compared} More answers may help."
        )
    model = corrected(prior, evidence.answers, evidence.said)
    learnt = Learnt(
        "table" if evidence.file else "site",
        dict(zip(measures, model.threshold.round(DECIMALS).tolist(), strict=True)),
        dict(zip(measures, model.vectors.round(DECIMALS).tolist(), strict=True)),
    )
    origin = f"learnt from {evidence.who}"
    version = _store(learnt, origin)
    said = f"Version {version} is {origin}, and new studies get it."
    return " ".join([said, compared, *evidence.notes])


def _store(learnt: Learnt, origin: str) -> int:
    """The same evidence again gives the version that it gave before."""
    fields = {"origin": origin, "content": msgspec.json.encode(learnt).decode()}
    with transaction():
        lock_site()
        version = db.session.scalar(select(SpaceVersion).filter_by(**fields))
        if not version:
            db.session.add(version := SpaceVersion(**fields))
            db.session.flush()
        choose_space(version.id)
        log(f"trained the latent space: version {version.id}, {origin}")
        return version.id
