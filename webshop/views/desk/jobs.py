"""Long work: starting it, its progress, and its result."""

from flask import abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from webshop.jobs.background import is_running, result_file, start_job, task_of
from webshop.jobs.tasks import Task
from webshop.models.database import db, transaction
from webshop.models.desk import Job, log
from webshop.models.studies import study_named
from webshop.views.current import settings
from webshop.views.desk.guard import desk
from webshop.views.desk.pages import page, standalone

JOB = "/jobs/<int(max=2000000000):number>"


def begin(task: Task, given: bytes = b"") -> ResponseReturnValue:
    return redirect(url_for("desk.job", number=start_job(task, settings(), given).id), 303)


@desk.get(JOB)
def job(number: int) -> ResponseReturnValue:
    found = db.session.get(Job, number) or abort(404)
    task = task_of(found)
    study = study_named(task.study) if task.study else None
    return page(
        "job",
        job=found,
        task=task,
        running=is_running(found),
        has_result=bool(found.outcome) and result_file(found, settings()).exists(),
        **({"study": study} if study else {}),
    )


@desk.get(f"{JOB}/result")
def job_result(number: int) -> ResponseReturnValue:
    found = db.session.get(Job, number) or abort(404)
    path, name = result_file(found, settings()), task_of(found).study
    if not (found.outcome and path.exists()):
        abort(404)
    if path.suffix == ".html" and "download" not in request.args:
        return standalone(path.read_text("utf-8"))
    if path.suffix == ".zip" and request.method == "GET":  # HEAD downloads nothing
        with transaction():
            log("downloaded an export", name)
    saved_as = f"{name or 'recommenders'}-{found.started_at:%Y-%m-%d}{path.suffix}"
    response = send_file(path, as_attachment=True, download_name=saved_as)
    response.headers["Cache-Control"] = "no-store"
    return response
