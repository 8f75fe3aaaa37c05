"""Comparing recommenders on an uploaded table."""

from hashlib import sha256

from flask.typing import ResponseReturnValue

from webshop.analysis.answers import read_answers
from webshop.analysis.evaluation import sample as samples
from webshop.jobs.tasks import Evaluate
from webshop.recommenders.learned import LEARNERS
from webshop.views.desk.answer_table import uploaded_answers
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page


@desk.route("/evaluate", methods=["GET", "POST"])
def evaluate() -> ResponseReturnValue:
    def compare() -> ResponseReturnValue:
        table, coding, ignore = uploaded_answers()
        sample = samples.sample_of(table.name, read_answers(table, coding, ignore))
        return begin(
            Evaluate(sample.name, sha256(sample.answers.tobytes()).hexdigest()), sample.pack()
        )

    act({"evaluate": (compare, "")})
    return page("evaluate", learners=LEARNERS, limits=samples)
