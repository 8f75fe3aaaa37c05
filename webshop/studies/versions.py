"""Versions of the catalogue and the scale."""

import msgspec
from msgspec.structs import asdict, replace
from sqlalchemy import select
from sqlalchemy.orm import defer

from webshop.catalogue import Catalogue, builtin_catalogue
from webshop.catalogue.carrying import can_carry, carried
from webshop.catalogue.homes import Homes
from webshop.catalogue.rows import lacking_in
from webshop.catalogue.scale import Scale, starting_scale
from webshop.catalogue.upload import Upload
from webshop.errors import UserError
from webshop.language import NAMES, say
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.site import HOMES, MEASURES, set_site_value, site_value
from webshop.models.studies import CatalogueVersion, ScaleVersion, materials

STARTING = "starting values"
_NEWEST = select(ScaleVersion).order_by(ScaleVersion.id.desc()).limit(1)


def site_catalogue() -> Catalogue:
    """The site's own measures and homes, or this release's where it has none."""
    catalogue = builtin_catalogue()
    if own := site_value(HOMES):
        catalogue = replace(catalogue, homes=msgspec.json.decode(own, type=Homes))
    if own := site_value(MEASURES):
        catalogue = msgspec.json.decode(own, type=Upload).catalogue(catalogue.homes)
    return catalogue


def latest_scale() -> ScaleVersion:
    """The newest, for the site's measures and homes. Call inside a transaction."""
    catalogue = site_catalogue()
    content = msgspec.json.encode(catalogue).decode()
    previous = db.session.scalar(_NEWEST)
    if previous and db.session.get_one(CatalogueVersion, previous.catalogue_id).content == content:
        return previous
    stored = CatalogueVersion(content=content)
    db.session.add(stored)
    db.session.flush()
    first = add_scale(stored.id, starting_scale(catalogue), STARTING)
    return _carry_over(previous, first, catalogue) if previous else first


def use_homes(homes: Homes) -> ScaleVersion:
    dutch = builtin_catalogue().homes
    figures = [
        (each.currency, each.export_price, {n: (c.price, c.co2) for n, c in each.carriers.items()})
        for each in (homes, dutch)
    ]
    stale = any(say(homes.prices_basis, each) == say(dutch.prices_basis, each) for each in NAMES)
    if stale and figures[0] != figures[1]:
        raise UserError(
            "You changed the prices, but prices_basis still tells households the old ones. "
            "Give your date and source there, in each language."
        )
    with transaction():
        for measure in site_catalogue().measures:  # they may be newer than when the file was read
            for column, fault in lacking_in(homes, asdict(measure)):
                raise UserError(f"With these homes, column {column} of {measure.id} {fault}.")
        log("replaced the prices and reference homes")
        set_site_value(HOMES, msgspec.json.encode(homes).decode())
        return latest_scale()


def _carry_over(previous: ScaleVersion, first: ScaleVersion, new: Catalogue) -> ScaleVersion:
    """An edited catalogue is seldom a reason to forget what was imported or learnt."""
    old, old_base = materials(previous.id).catalogue, base_scale(previous.catalogue_id)
    imported = old_base.origin != STARTING
    if not can_carry(old, new, imported=imported):
        return first

    def carry(version: ScaleVersion, base_id: int | None = None) -> ScaleVersion:
        scale = carried(materials(version.id).scale, old, new)
        return add_scale(first.catalogue_id, scale, version.origin, base_id)

    base = carry(old_base) if imported else first
    return base if previous.base_id is None else carry(previous, base.id)


def base_scale(catalogue_id: int) -> ScaleVersion:
    """The newest that owes nothing to the site's answers: starting values, or an import."""
    unlearnt = (ScaleVersion.catalogue_id == catalogue_id, ScaleVersion.base_id.is_(None))
    return db.session.scalars(_NEWEST.where(*unlearnt)).one()


def add_scale(
    catalogue_id: int, scale: Scale, origin: str, base_id: int | None = None
) -> ScaleVersion:
    content = msgspec.json.encode(scale).decode()
    version = ScaleVersion(
        catalogue_id=catalogue_id, origin=origin, content=content, base_id=base_id
    )
    db.session.add(version)
    db.session.flush()
    return version


def newest_scale() -> ScaleVersion:
    return db.session.scalars(_NEWEST).one()


def all_scales() -> list[ScaleVersion]:
    return list(
        db.session.scalars(
            select(ScaleVersion).options(defer(ScaleVersion.content)).order_by(ScaleVersion.id)
        )
    )


def scale_and_previous(scale_id: int) -> tuple[str, Scale, Scale]:
    """With its origin. A catalogue's first scale is its own previous one."""
    version = db.session.get(ScaleVersion, scale_id)
    if version is None:
        raise UserError(f"There is no scale version {scale_id}. See: wattnext scale list")
    earlier = (ScaleVersion.catalogue_id == version.catalogue_id, ScaleVersion.id < scale_id)
    previous = db.session.scalar(_NEWEST.where(*earlier)) or version
    return version.origin, materials(scale_id).scale, materials(previous.id).scale
