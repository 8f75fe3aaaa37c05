"""What is said about measures outside the shop, page by page. A first submission stands."""

from sqlalchemy import delete

from webshop.designs.steps import Judging
from webshop.journey.pages import open_page
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing
from webshop.models.database import db
from webshop.models.judgements import Reply, store_reply
from webshop.models.participants import Trial
from webshop.models.plans import current_profile
from webshop.models.records import Judgement
from webshop.recommenders.intakes import done_by_now
from webshop.recommenders.listing import Asked


def judge(trial: Trial, step: Judging, reply: Reply | None) -> None:
    with changing(trial):
        if trial.current_step != step:
            return
        household = current_profile(trial)
        if page := open_page(trial, step, household):
            if not reply or page != reply.page:
                return
            household = household.having_said(said := store_reply(trial, reply))
            if done := done_by_now(said, trial.stock):
                trial.done_too |= done
                household = current_profile(trial)
        if not open_page(trial, step, household):
            complete_step(trial, step)


def page_back(trial: Trial, step: Judging, number: int) -> None:
    """From the open page, which has that number, to the one before it."""
    with changing(trial):
        page = trial.current_step == step and open_page(trial, step, current_profile(trial))
        if page and page.number == number:
            last = (Judgement.asked.in_(page.asks), Judgement.page == number - 1)
            gone = delete(Judgement).where(Judgement.trial_id == trial.id, *last)
            reopened = set(db.session.scalars(gone.returning(Judgement.subject)))
            if Asked.SINCE in page.asks:
                trial.done_too -= reopened
