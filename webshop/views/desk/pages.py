"""What the desk's pages share: acting on a button, and showing a page or a refusal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, abort, flash, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename
from werkzeug.wrappers import Response as AnyResponse

from webshop.errors import UserError
from webshop.models.studies import Study, study_named
from webshop.views.audience import here

Action = Callable[[], object]
# Python's own table lacks some of these, or takes them from the machine.
MEDIA_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".toml": "application/toml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def act(actions: Mapping[str, tuple[Action, str]]) -> None:
    """Do what the pressed button names, say so, and reload; or leave the refusal for the page.

    An action that returns a response is answered with that.
    """
    if request.method != "POST":
        return
    action, done = actions.get(request.form.get("action", "")) or abort(400)
    try:
        result = action()
    except UserError as error:
        g.refusal = str(error)
        return
    if done:
        flash(done)
    abort(result if isinstance(result, AnyResponse) else redirect(here(), 303))


def page(template: str, **context: object) -> ResponseReturnValue:
    return render_template(f"desk/{template}.html", **context), 400 if "refusal" in g else 200


def study_or_404(name: str) -> Study:
    study = study_named(name)
    return study if study and not study.preview_of else abort(404)


def typed(field: str) -> str:
    return request.form.get(field, "").strip()


def whole_number(field: str) -> int:
    text = typed(field)
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise UserError(f"'{text}' is not a whole number.")
    return int(text)


@contextmanager
def uploaded(field: str = "file") -> Iterator[Path]:
    """Under its own name, which errors repeat."""
    file = request.files.get(field)
    if not (file and file.filename):
        raise UserError("Choose a file first.")
    with TemporaryDirectory() as folder:
        suffix = secure_filename(f"x{Path(file.filename).suffix}")[1:10]
        path = Path(folder) / f"{secure_filename(Path(file.filename).stem)[:80] or 'file'}{suffix}"
        file.save(path)
        yield path


def download(content: str | bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=MEDIA_TYPES[Path(name).suffix], headers=headers)


def standalone(html: str) -> Response:
    """A report or a mail, which carries its own styles and may do nothing else."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"
    return Response(html, headers={"Content-Security-Policy": policy})
