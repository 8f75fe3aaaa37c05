from threading import Event

import msgspec
from sqlalchemy.exc import OperationalError

from webshop.jobs import background
from webshop.jobs.tasks import Recalibrate
from webshop.models.database import db, transaction
from webshop.models.desk import Job


def test_the_heartbeat_outlives_a_locked_database(local_site, monkeypatch):
    locked, beat_again = Event(), Event()

    def locked_once():
        if not locked.is_set():
            locked.set()
            raise OperationalError("UPDATE", None, Exception("database is locked"))
        beat_again.set()
        return transaction()

    monkeypatch.setattr(background, "transaction", locked_once)
    monkeypatch.setattr(background, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(Recalibrate, "run", lambda *_: "alive" if beat_again.wait(10) else "silent")
    with local_site.app.app_context():
        with transaction():
            task = msgspec.json.encode(Recalibrate()).decode()
            db.session.add(job := Job(task_json=task, actor="ann"))
        background.run_job(local_site.app, job.id)
        db.session.refresh(job)
        assert job.outcome == "alive"
