"""Comparing recommenders on an uploaded table."""

from hashlib import sha256

from flask import abort, request
from flask.typing import ResponseReturnValue

from webshop.analysis.answers import read_answers
from webshop.analysis.coding import Coding
from webshop.analysis.evaluation import sample as samples
from webshop.jobs.tasks import Evaluate
from webshop.recommenders.learned import LEARNERS
from webshop.tables import read_table
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page, typed, uploaded


@desk.route("/evaluate", methods=["GET", "POST"])
def evaluate() -> ResponseReturnValue:
    def compare() -> ResponseReturnValue:
        blank = {"missing": (), "no": ("",)}.get(request.form.get("blank", ""))
        if blank is None:
            abort(400)
        coding = Coding(_lines("yes"), _lines("no") + blank, _lines("missing"))
        with uploaded() as path:
            table = read_table(path, typed("sheet") or None)
        sample = samples.sample_of(table.name, read_answers(table, coding, _lines("ignore")))
        return begin(
            Evaluate(sample.name, sha256(sample.answers.tobytes()).hexdigest()), sample.pack()
        )

    act({"evaluate": (compare, "")})
    return page("evaluate", learners=LEARNERS, limits=samples)


def _lines(field: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, typed(field).splitlines())))
