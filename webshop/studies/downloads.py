"""Data that leaves the site, which is always logged."""

from collections.abc import Callable
from pathlib import Path

from webshop.exports.files import export
from webshop.models.database import transaction
from webshop.models.desk import log
from webshop.studies.lifecycle import find_study


def export_study(
    name: str, folder: Path, form: str, progress: Callable[[int, int], None] | None = None
) -> dict[str, int]:
    with transaction():
        study = find_study(name)
        log(f"exported the data as {form}", name)
    return export(study, folder, form, progress)
