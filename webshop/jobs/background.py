"""Running a task in a process of its own, so that no household waits for it."""

import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread

import msgspec
from flask import Flask, g
from sqlalchemy import select, update
from sqlalchemy.exc import OperationalError

from webshop.errors import UserError
from webshop.jobs.tasks import Task
from webshop.models.copies import RESULTS, result_name
from webshop.models.database import db, now, transaction
from webshop.models.desk import Job, actor
from webshop.models.site import lock_site
from webshop.settings import Settings

log = logging.getLogger(__name__)

# -P: a folder named webshop in the working directory is not ours.
WATTNEXT = (sys.executable, "-P", "-m", "webshop")
MOST_AT_ONCE = 2
HEARTBEAT_SECONDS = 1
GIVEN_UP_AFTER = timedelta(minutes=2)
RESULTS_KEPT = timedelta(days=1)


def task_of(job: Job) -> Task:
    task: Task = msgspec.json.decode(job.task_json, type=Task)
    return task


def is_running(job: Job) -> bool:
    return job.outcome is None and now() - job.alive_at < GIVEN_UP_AFTER


def result_file(job: Job, settings: Settings) -> Path:
    task = task_of(job)
    return settings.instance / RESULTS / result_name(task.study, job.id, task.result_suffix)


def start_job(task: Task, settings: Settings, given: bytes = b"") -> Job:
    """A double click gets the job that the first click started. `given` is its standard input."""
    with transaction():
        lock_site()
        unfinished = db.session.scalars(select(Job).where(Job.outcome.is_(None)))
        running = [job for job in unfinished if is_running(job)]
        if same := next((job for job in running if task_of(job) == task), None):
            return same
        busy = [job for job in running if task.study and task_of(job).study == task.study]
        if busy or len(running) >= MOST_AT_ONCE:
            titles = ", ".join(task_of(job).title for job in busy or running)
            raise UserError(f"Other long work is still running ({titles}). Try again after that.")
        db.session.add(job := Job(task_json=msgspec.json.encode(task).decode(), actor=actor()))
    process = subprocess.Popen(
        [*WATTNEXT, "run-job", str(job.id)],
        env=os.environ | settings.as_environment(),
        stdin=subprocess.PIPE,
    )
    Thread(target=process.communicate, args=(given,), daemon=True).start()
    return job


def delete_old_results(settings: Settings) -> None:
    """An export is a copy of the data, so it does not lie about."""
    for path in (settings.instance / RESULTS).glob("*"):
        with suppress(FileNotFoundError):  # another worker was first
            if now().timestamp() - path.stat().st_mtime > RESULTS_KEPT.total_seconds():
                if path.is_dir():  # of an export that was killed
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()


def run_job(app: Flask, job_id: int) -> None:
    """In the job's own process."""
    job = db.session.get_one(Job, job_id)
    g.actor, result = job.actor, result_file(job, app.config["SETTINGS"])
    result.parent.mkdir(mode=0o700, exist_ok=True)
    state, finished = {"done": 0, "total": 0}, Event()

    def write(**values: object) -> None:
        with app.app_context(), transaction():  # apart from the task's own transaction
            db.session.execute(update(Job).where(Job.id == job_id).values(alive_at=now(), **values))

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(OperationalError):  # a busy database must not end the heartbeat
                write(**state)

    Thread(target=beat, daemon=True).start()
    try:
        outcome = task_of(job).run(lambda done, total: state.update(done=done, total=total), result)
        failed = False
    except UserError as error:
        outcome, failed = str(error), True
    except Exception:
        log.exception("Job %s failed", job_id)
        outcome, failed = (
            "Something went wrong on our side. The server's log has the details.",
            True,
        )
    finished.set()
    db.session.rollback()
    write(outcome=outcome, failed=failed)
