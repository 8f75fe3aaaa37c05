"""What a worker does between requests. What is due lives in the database, never here."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Thread, main_thread

from apscheduler.schedulers.background import BackgroundScheduler
from flask import Flask
from sqlalchemy.exc import OperationalError

from webshop.backup.automatic import delete_old_backups
from webshop.errors import UserError
from webshop.jobs.background import delete_old_results
from webshop.jobs.learning import recalibrate_if_due, train_people_if_due
from webshop.jobs.ticks import TICK, start_ticking
from webshop.journey.arrivals import store_arrivals
from webshop.journey.retention import erase_spent_addresses
from webshop.mail.probe import check_connection
from webshop.mail.sender import send_unless_busy
from webshop.models.trouble import first_line
from webshop.settings import Settings
from webshop.studies.previews import delete_old_previews
from webshop.watch.health import troubles

log = logging.getLogger(__name__)

LEARNING_TICK = timedelta(minutes=1)
TIDY_TICK = timedelta(minutes=10)
CONNECTION_TICK = timedelta(hours=1)


def start_scheduler(app: Flask, settings: Settings) -> BackgroundScheduler:
    def run(chore: Callable[[], None]) -> None:
        try:
            with app.app_context():
                chore()
        except UserError as trouble:
            log.error("%s", trouble)
        except OperationalError as error:
            log.error("A chore must wait for the database: %s", first_line(error))

    def send() -> None:
        # Not a daemon: a worker that is told to stop finishes the mail in hand, and no more.
        sending = partial(send_unless_busy, settings, main_thread().is_alive)
        Thread(target=run, args=(sending,), daemon=False).start()

    def log_troubles() -> None:
        for trouble in troubles(settings).values():
            log.error("%s", trouble)

    chores: dict[Callable[[], None], timedelta] = {
        store_arrivals: TICK,
        partial(recalibrate_if_due, app, settings): LEARNING_TICK,
        partial(train_people_if_due, app, settings): TIDY_TICK,
        partial(check_connection, settings): CONNECTION_TICK,
        log_troubles: TIDY_TICK,
        erase_spent_addresses: TIDY_TICK,
        delete_old_previews: TIDY_TICK,
        partial(delete_old_backups, settings): TIDY_TICK,
        partial(delete_old_results, settings): TIDY_TICK,
    }
    return start_ticking({send: TICK} | {partial(run, c): every for c, every in chores.items()})
