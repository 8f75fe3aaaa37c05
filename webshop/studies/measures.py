"""The site's own measures: out to a spreadsheet, and back in."""

from hashlib import sha256
from typing import Literal

import msgspec
from msgspec.structs import asdict, replace

from webshop.catalogue import builtin_catalogue
from webshop.catalogue.changes import Changes, compare
from webshop.catalogue.homes import Homes
from webshop.catalogue.rows import FaultyMeasures, lacking_in
from webshop.catalogue.upload import Upload, upload_from
from webshop.catalogue.writing import as_csv, as_xlsx
from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.desk import actor, log
from webshop.models.site import MEASURES, SiteValue, set_site_value, site_value
from webshop.models.studies import ScaleVersion
from webshop.studies.consequences import for_scale, for_studies
from webshop.studies.versions import latest_scale, site_catalogue
from webshop.tables import Table


def spreadsheet(form: Literal["xlsx", "csv"]) -> bytes:
    return {"xlsx": as_xlsx, "csv": as_csv}[form](site_catalogue())


def read_upload(table: Table) -> Upload:
    """Raises FaultyMeasures."""
    return upload_from(table, site_catalogue().homes)


def builtin_upload() -> Upload:
    """The way back: preview and use it like any other."""
    builtin = builtin_catalogue()
    return Upload(builtin.measures, builtin.translations)


def changes(upload: Upload) -> Changes:
    with transaction():
        latest, old = latest_scale(), site_catalogue()
    _check_against(old.homes, upload)
    new = upload.catalogue(old.homes)
    found = compare(old, new)
    notes = [*found.notes, *for_scale(latest, old, new), *for_studies(new)] if found else []
    return replace(found, notes=[*upload.notes, *notes])


def use_measures(upload: Upload) -> ScaleVersion:
    upload = replace(upload, notes=())
    with transaction():
        _check_against(site_catalogue().homes, upload)  # they may be newer than the preview
        if upload != builtin_upload():
            set_site_value(MEASURES, msgspec.json.encode(upload).decode())
        elif own := db.session.get(SiteValue, MEASURES):  # so that it follows new releases again
            db.session.delete(own)
        log(f"changed the measures; there are now {len(upload.measures):,}")
        db.session.flush()
        return latest_scale()


def hold(upload: Upload) -> str:
    """Between its preview and its confirmation, one for each researcher. Returns its key."""
    content = msgspec.json.encode(upload)
    with transaction():
        set_site_value(f"{MEASURES} held for {actor()}", content.decode())
    return sha256(content).hexdigest()


def use_held(key: str) -> ScaleVersion:
    held = site_value(f"{MEASURES} held for {actor()}") or ""
    if sha256(held.encode()).hexdigest() != key or not held:
        raise UserError("You have previewed another file since. Upload this one again.")
    return use_measures(msgspec.json.decode(held, type=Upload))


def _check_against(homes: Homes, upload: Upload) -> None:
    if faults := [
        f"Measure {measure.id}: column {column} {fault}."
        for measure in upload.measures
        for column, fault in lacking_in(homes, asdict(measure))
    ]:
        raise FaultyMeasures(faults)
