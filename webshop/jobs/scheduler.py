"""The ticks for mail and learning. What is due lives in the database, never in the scheduler."""

import logging
from collections.abc import Callable
from datetime import UTC, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from flask import Flask

from webshop.errors import UserError
from webshop.jobs.background import delete_old_results
from webshop.jobs.learning import recalibrate_if_due
from webshop.journey.arrivals import store_arrivals
from webshop.mail.sender import send_due
from webshop.models.database import now
from webshop.settings import Settings
from webshop.studies.previews import delete_old_previews

log = logging.getLogger(__name__)

TICK = timedelta(seconds=2)
# After trouble: hammering a mail server with a wrong password gets an account locked.
FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(minutes=10)
LEARNING_TICK = timedelta(minutes=1)
TIDY_TICK = timedelta(minutes=10)


def start_scheduler(app: Flask, settings: Settings) -> BackgroundScheduler:
    scheduler = BackgroundScheduler(timezone=UTC)
    pause = FIRST_PAUSE

    def tick() -> None:
        nonlocal pause
        try:
            with app.app_context():
                send_due(settings)
            pause = FIRST_PAUSE
        except UserError as trouble:
            log.error("%s", trouble)
            job.modify(next_run_time=now() + pause)
            pause = min(pause * 2, LONGEST_PAUSE)

    def with_database(chore: Callable[[], None]) -> None:
        with app.app_context():
            chore()

    def tidy_up() -> None:
        delete_old_results(settings)
        delete_old_previews()

    job = scheduler.add_job(
        tick, "interval", seconds=TICK.total_seconds(), next_run_time=now(), misfire_grace_time=None
    )
    scheduler.add_job(
        recalibrate_if_due,
        "interval",
        args=(app, settings),
        seconds=LEARNING_TICK.total_seconds(),
        next_run_time=now() + TICK,
        misfire_grace_time=None,
    )
    for chore, interval in ((store_arrivals, TICK), (tidy_up, TIDY_TICK)):
        seconds = interval.total_seconds()
        scheduler.add_job(
            with_database,
            "interval",
            args=(chore,),
            seconds=seconds,
            next_run_time=now() + TICK,
            misfire_grace_time=None,
        )
    # A long round of sending makes it skip ticks, which is as intended.
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)
    scheduler.start()
    return scheduler
