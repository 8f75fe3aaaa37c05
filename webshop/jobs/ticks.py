"""Ticks that go on when the clock changes.

APScheduler's own would fall silent for as long as the clock was put back, and would count off every
missed tick after it jumped ahead.
"""

import logging
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from threading import Thread
from time import sleep

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from webshop.models.database import now

TICK = timedelta(seconds=2)


class Every(BaseTrigger):  # type: ignore[misc]
    def __init__(self, interval: timedelta) -> None:
        self.interval = interval

    def get_next_fire_time(self, previous: datetime | None, moment: datetime) -> datetime:
        return moment + (self.interval if previous else TICK)


def start_ticking(chores: Mapping[Callable[[], None], timedelta]) -> BackgroundScheduler:
    scheduler = BackgroundScheduler(timezone=UTC)
    for chore, interval in chores.items():
        scheduler.add_job(chore, Every(interval), misfire_grace_time=None)
    # A long chore makes it skip ticks, which is as intended.
    log = logging.getLogger("apscheduler.scheduler")
    log.setLevel(logging.ERROR)
    log.addFilter(_is_no_tick_during_shutdown)
    scheduler.start()
    Thread(target=_follow_the_clock, args=(scheduler,), daemon=True).start()
    return scheduler


def _is_no_tick_during_shutdown(record: logging.LogRecord) -> bool:
    """Python then refuses new work, and what was due waits for the next start."""
    return "cannot schedule new futures" not in str(record.exc_info)


def _follow_the_clock(scheduler: BackgroundScheduler) -> None:
    while scheduler.running:
        for job in scheduler.get_jobs():
            if job.next_run_time > now() + job.trigger.interval + TICK:
                job.modify(next_run_time=now())
        sleep(TICK.total_seconds())
