"""Comparing recommenders on an uploaded table."""

from hashlib import sha256

from flask.typing import ResponseReturnValue

from webshop.analysis.answers import read_answers
from webshop.analysis.evaluation import sample as samples
from webshop.jobs.tasks import Evaluate
from webshop.recommenders.learned import LEARNERS, PERSON_LEARNERS
from webshop.views.desk.answer_table import typed_lines, uploaded_answers
from webshop.views.desk.guard import desk
from webshop.views.desk.jobs import begin
from webshop.views.desk.pages import act, page


@desk.route("/evaluate", methods=["GET", "POST"])
def evaluate() -> ResponseReturnValue:
    def compare() -> ResponseReturnValue:
        table, coding, ignore = uploaded_answers()
        read = read_answers(table, coding, ignore, typed_lines("traits"))
        sample = samples.sample_of(table.name, read)
        digest = sha256(sample.answers.tobytes() + sample.traits.tobytes()).hexdigest()
        return begin(Evaluate(sample.name, digest), sample.pack())

    act({"evaluate": (compare, "")})
    return page("evaluate", learners=LEARNERS, with_traits=PERSON_LEARNERS, limits=samples)
