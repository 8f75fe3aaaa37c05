"""Data that leaves the site, which is always logged."""

from pathlib import Path

from webshop.exports.files import export
from webshop.exports.stream import Progress
from webshop.models.database import transaction
from webshop.models.desk import log
from webshop.studies.lifecycle import find_study


def export_study(
    name: str, folder: Path, form: str, progress: Progress | None = None
) -> dict[str, int]:
    with transaction():
        study = find_study(name)
        log(f"exported the data as {form}", name)
    return export(study, folder, form, progress)
