"""The latent space's versions: who uses which, and which one new studies get."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import select

from webshop.errors import UserError
from webshop.exports.about import space_versions
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.site import lock_site
from webshop.models.spaces import SpaceVersion, choose_space, chosen_space
from webshop.models.studies import all_studies


@dataclass(frozen=True)
class Listed:
    id: int | None  # None: the space from the attributes
    origin: str
    made: date | None
    studies: list[str]
    is_chosen: bool  # for new studies


def all_spaces() -> list[Listed]:
    """Oldest first. A draft is in none, since it gets its version when it opens."""
    used = {study.name: space_versions(study) for study in all_studies() if study.state != "draft"}
    stored = select(SpaceVersion.id, SpaceVersion.origin, SpaceVersion.created_at)
    versions = [(None, "from the measures' attributes, not learnt", None)]
    chosen = chosen_space()
    return [
        Listed(n, origin, at and at.date(), [name for name in used if n in used[name]], n == chosen)
        for n, origin, at in [*versions, *db.session.execute(stored.order_by(SpaceVersion.id))]
    ]


def use_space(space_id: int | None) -> None:
    """For new studies, until the next training. None is the space from the attributes."""
    with transaction():
        lock_site()
        if space_id and not db.session.get(SpaceVersion, space_id):
            raise UserError(f"There is no space version {space_id}. See: wattnext space list")
        if space_id != chosen_space():
            choose_space(space_id)
            which = f"version {space_id}" if space_id else "the one from the attributes"
            log(f"chose the latent space for new studies: {which}")
