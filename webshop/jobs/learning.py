"""Recalibration and training, in a process of their own so that no household or mail waits."""

import logging
import os
import subprocess

from flask import Flask

from webshop.jobs.background import WATTNEXT
from webshop.settings import Settings
from webshop.studies.attempts import PAUSE, claim_if_due
from webshop.studies.train_people import due_for_training

log = logging.getLogger(__name__)

COMMAND = (*WATTNEXT, "scale", "recalibrate", "--unattended")
TIME_LIMIT = PAUSE / 2  # so that it is over before the next can be claimed


def recalibrate_if_due(app: Flask, settings: Settings) -> None:
    with app.app_context():
        if not claim_if_due():
            return
    _run(COMMAND, settings, "The scale was not recalibrated.")


def train_people_if_due(app: Flask, settings: Settings) -> None:
    """Two workers may both do it, and the second then stores nothing."""
    with app.app_context():
        due = due_for_training()
    for name in due:
        _run((*WATTNEXT, "study", "train", name), settings, f"'{name}' was not trained.")


def _run(command: tuple[str, ...], settings: Settings, failure: str) -> None:
    try:
        done = subprocess.run(
            command,
            env=os.environ | settings.as_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT.total_seconds(),
        )
    except (OSError, subprocess.TimeoutExpired) as trouble:
        log.error("%s %s", failure, trouble)
        return
    if done.returncode:
        reason = done.stderr.strip().removeprefix("Error: ") or f"Exit code {done.returncode}."
        log.error("%s %s", failure, reason)
