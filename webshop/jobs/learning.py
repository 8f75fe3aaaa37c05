"""Recalibration, in a process of its own so that no household or mail waits for it."""

import logging
import os
import subprocess

from flask import Flask

from webshop.jobs.background import WATTNEXT
from webshop.settings import Settings
from webshop.studies.attempts import PAUSE, claim_if_due

log = logging.getLogger(__name__)

COMMAND = (*WATTNEXT, "scale", "recalibrate", "--unattended")
TIME_LIMIT = PAUSE / 2  # so that it is over before the next can be claimed


def recalibrate_if_due(app: Flask, settings: Settings) -> None:
    with app.app_context():
        if not claim_if_due():
            return
    try:
        done = subprocess.run(
            COMMAND,
            env=os.environ | settings.as_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT.total_seconds(),
        )
    except (OSError, subprocess.TimeoutExpired) as trouble:
        log.error("The scale was not recalibrated. %s", trouble)
        return
    if done.returncode:
        reason = done.stderr.strip().removeprefix("Error: ") or f"Exit code {done.returncode}."
        log.error("The scale was not recalibrated. %s", reason)
