"""A simulated visit through the real journey and its database, on a clock of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import update

from webshop.catalogue.home import HomeAnswers
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.steps import AboutHome, ComeBack, Information, Judging, Questions, Together
from webshop.journey.answer import answer_one, answer_questions
from webshop.journey.browse import show_more, sort_table
from webshop.journey.choose import save_form
from webshop.journey.come_back import come_back
from webshop.journey.describe_home import describe_home
from webshop.journey.enrol import enrol
from webshop.journey.events import Batch
from webshop.journey.follow_up import Reported, answer_follow_up
from webshop.journey.preferences import judge
from webshop.journey.questionnaire import answer_questionnaire
from webshop.journey.steps import read_information
from webshop.journey.together import go_on_together
from webshop.journey.trials import trial_of, trials_of_round
from webshop.models.database import db, now, simulated_time, transaction
from webshop.models.judgements import Reply
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Trial
from webshop.models.plans import Answers, current_profile
from webshop.models.records import Mark
from webshop.models.spaces import current_space_id, stock
from webshop.models.studies import Study
from webshop.recommenders.listing import Profile
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.respondent import Population, Respondent
from webshop.simulation.walk import arrival


@contextmanager
def own_clocks() -> Iterator[None]:
    """Stored visits set the time, which must not outlast them."""
    before = simulated_time.set(None)
    try:
        yield
    finally:
        simulated_time.reset(before)


def population_of(study: Study, assumptions: Assumptions) -> Population:
    return Population(
        study.design, stock(study.current_scale_id(), current_space_id(study)), assumptions
    )


class StoredVisit:
    def __init__(
        self, study: Study, person: Respondent, start: datetime, host: int | None = None
    ) -> None:
        self._now = start
        self.wait(0)
        came = arrival(study.design, person)
        key, entry = (
            f"simulated {study.id} {person.number} {person.member}",
            replace(came.entry, host=host),
        )
        self.trial = enrol(study, key, came.device, came.contact, entry, simulated=True)
        self._first = self.trial

    def wait(self, seconds: float) -> None:
        self._now += timedelta(seconds=seconds)
        simulated_time.set(self._now)

    def describe_home(self, step: AboutHome, home: HomeAnswers) -> None:
        describe_home(self.trial, step, home)

    def answer_one(self, measure: str, answer: bool | None) -> None:
        answer_one(self.trial, measure, answer)

    def answer_questions(self, step: Questions, given: Answers) -> None:
        answer_questions(self.trial, step, given)

    def profile(self) -> Profile:
        return current_profile(self.trial)

    def judge(self, step: Judging, reply: Reply) -> None:
        judge(self.trial, step, reply)
        self._to_next_arm()

    def turns(self) -> list[Trial]:
        return trials_of_round(self.trial)

    def come_back(self, step: ComeBack) -> None:
        come_back(self.trial, step)

    def invite(self, person: Respondent) -> "StoredVisit":
        host = self.trial.participant
        return StoredVisit(host.study, person, self._now, host.number)

    def go_on_together(self, step: Together) -> None:
        go_on_together(self.trial, step)

    def shop(self, chosen: list[str], batch: Batch, *, leaving: bool) -> None:
        save_form(self.trial, dict.fromkeys(chosen, Mark.CHOSEN), set(), batch, leaving=leaving)
        self._to_next_arm()

    def show_more(self) -> None:
        show_more(self.trial, len(self.trial.order))

    def sort_table(self, column: str) -> None:
        sort_table(self.trial, column)

    def answer_questionnaire(
        self, step: Questionnaire, ratings: dict[str, int], fields: dict[str, str]
    ) -> None:
        answer_questionnaire(self.trial, step, ratings, fields)
        self._to_next_arm()

    def read(self, step: Information) -> None:
        read_information(self.trial, step)

    def mail_follow_up(self) -> None:
        mail = update(Mail).where(Mail.trial_id == self._first.id, Mail.is_of(MailKind.FOLLOW_UP))
        with transaction():
            db.session.execute(mail.values(sent_at=now()))

    def answer_follow_up(self, account: Reported) -> None:
        answer_follow_up(self._first, account)

    def _to_next_arm(self) -> None:
        if self.trial.closed:
            self.trial = trial_of(self.trial.participant_id) or self.trial
