"""Putting a town's or a co-operative's name on a study."""

from io import BytesIO
from pathlib import Path
from zlib import compress, crc32

import msgspec
from sqlalchemy import delete

from webshop.designs.organiser import Organiser
from webshop.errors import UserError
from webshop.models.database import db, transaction
from webshop.models.desk import log
from webshop.models.studies import Logo
from webshop.studies.lifecycle import find_study

LOGO_PIXELS = (224, 72)  # twice its size on the page
MAX_FILE_BYTES = 10_000_000
MAX_SVG_BYTES = 10_000  # compressed; it is part of every page's weight


def change_organiser(
    name: str, changes: dict[str, object], logo: Path | None, *, clear: bool
) -> Organiser:
    """What `changes` leaves out stays as it is, unless `clear` removes it."""
    image = _read_logo(logo) if logo else None
    if image:
        changes = changes | {"logo": f"{crc32(image.content):x}"}
    with transaction():
        study = find_study(name)
        before = {} if clear else msgspec.to_builtins(study.organiser)
        organiser = checked_organiser(before | changes)
        if organiser != study.organiser:
            log("changed the organiser", name)
        study.organiser_json = msgspec.json.encode(organiser).decode()
        if image or clear:
            db.session.execute(delete(Logo).where(Logo.study_id == study.id))
        if image:
            image.study_id = study.id
            db.session.add(image)
    return organiser


def checked_organiser(values: dict[str, object]) -> Organiser:
    try:
        return msgspec.convert(values, Organiser)
    except msgspec.ValidationError:
        raise UserError(
            "A name or contact is one line of up to 200 characters. A link is a label and "
            "then an address that starts with https://, and there can be 10."
        ) from None


def _read_logo(path: Path) -> Logo:
    from PIL import Image, ImageOps

    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path.name} is over 10 MB, which is too large for a logo.")
    content = path.read_bytes()
    if path.suffix.lower() == ".svg" and b"<svg" in content:
        if len(compress(content)) > MAX_SVG_BYTES:
            raise UserError(f"{path.name} is too detailed for a light page. Save it as PNG.")
        return Logo(media_type="image/svg+xml", content=content)
    small = BytesIO()
    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF")) as original:
            image = ImageOps.exif_transpose(original).convert("RGBA")
    except Exception:  # for a damaged file, Pillow also raises SyntaxError, IndexError and more
        raise UserError(f"{path.name} is not a PNG, JPEG, WebP, GIF or SVG image.") from None
    image.thumbnail(LOGO_PIXELS)
    image.save(small, "WEBP", quality=85)
    return Logo(media_type="image/webp", content=small.getvalue())
