"""A simulated visit through the real journey and its database, on a clock of its own."""

from datetime import datetime, timedelta

from sqlalchemy import update

from webshop.catalogue.home import HomeAnswers
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.steps import AboutHome, Information, Preferences, Questions, RateAgain
from webshop.journey.answer import answer_one, answer_questions
from webshop.journey.browse import show_more, sort_table
from webshop.journey.choose import save_form
from webshop.journey.describe_home import describe_home
from webshop.journey.enrol import enrol
from webshop.journey.events import Batch
from webshop.journey.follow_up import Account, answer_follow_up
from webshop.journey.preferences import judge
from webshop.journey.questionnaire import answer_questionnaire
from webshop.journey.steps import read_information
from webshop.journey.trials import trial_of
from webshop.models.database import db, now, simulated_time, transaction
from webshop.models.judgements import Reply
from webshop.models.outbox import Mail, MailKind
from webshop.models.participants import Trial
from webshop.models.plans import Answers, current_profile
from webshop.models.records import Mark
from webshop.models.studies import Study
from webshop.recommenders.listing import Profile
from webshop.simulation.respondent import Respondent
from webshop.simulation.walk import arrival, walk


def store_household(study: Study, person: Respondent, start: datetime, *, follow_up: bool) -> Trial:
    before = simulated_time.set(start)
    try:
        walk(visit := _StoredVisit(study, person), person, follow_up=follow_up)
        return visit.trial
    finally:
        simulated_time.reset(before)


class _StoredVisit:
    def __init__(self, study: Study, person: Respondent) -> None:
        came, key = arrival(study.design, person), f"simulated {study.id} {person.number}"
        self.trial = enrol(study, key, came.device, came.contact, came.entry, simulated=True)
        self._first = self.trial

    def wait(self, seconds: float) -> None:
        simulated_time.set(now() + timedelta(seconds=seconds))

    def describe_home(self, step: AboutHome, home: HomeAnswers) -> None:
        describe_home(self.trial, step, home)

    def answer_one(self, measure: str, answer: bool | None) -> None:
        answer_one(self.trial, measure, answer)

    def answer_questions(self, step: Questions, given: Answers) -> None:
        answer_questions(self.trial, step, given)

    def profile(self) -> Profile:
        return current_profile(self.trial)

    def judge(self, step: Preferences | RateAgain, reply: Reply) -> None:
        judge(self.trial, step, reply)
        self._to_next_arm()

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
        mail = update(Mail).where(Mail.trial_id == self._first.id, Mail.kind == MailKind.FOLLOW_UP)
        with transaction():
            db.session.execute(mail.values(sent_at=now()))

    def answer_follow_up(self, account: Account) -> None:
        answer_follow_up(self._first, account)

    def _to_next_arm(self) -> None:
        if self.trial.closed:
            self.trial = trial_of(self.trial.participant_id) or self.trial
