"""Copies of participants' data in the instance folder, which must go when they are erased."""

from collections.abc import Iterable
from pathlib import Path

from flask import current_app

MAIL, RESULTS = "mail", "exports"
KEY_IN_NAME = 12


def mail_file_ending(message_key: str) -> str:
    return f"-{message_key[:KEY_IN_NAME]}.eml"


def result_name(study_name: str | None, job: int, suffix: str) -> str:
    return f"{study_name or ''}.{job}{suffix}"


def delete_mail_files(message_keys: Iterable[str]) -> None:
    endings = tuple(map(mail_file_ending, message_keys))
    for path in _folder(MAIL).glob("*.eml") if endings else ():
        if path.name.endswith(endings):
            path.unlink(missing_ok=True)


def delete_results(study_name: str) -> None:
    for path in _folder(RESULTS).glob(f"{study_name}.*"):
        path.unlink(missing_ok=True)


def _folder(name: str) -> Path:
    return Path(current_app.instance_path) / name
