"""Counting visits to a study's first page, which must not wait for a write."""

from collections import Counter
from threading import Lock

from flask import current_app
from sqlalchemy import update

from webshop.models.database import db, transaction
from webshop.models.studies import Study

_lock = Lock()


def note_arrival(study: Study) -> None:
    with _lock:
        current_app.extensions.setdefault("arrivals", Counter())[study.id] += 1


def store_arrivals() -> None:
    """Each worker's scheduler does this. A crash loses a few seconds of the count."""
    with _lock:
        noted = current_app.extensions.pop("arrivals", {})
    for study_id, count in noted.items():
        with transaction():
            db.session.execute(
                update(Study).filter_by(id=study_id).values(arrived=Study.arrived + count)
            )
