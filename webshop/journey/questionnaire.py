"""Answers to a questionnaire, and what they say about the one who gave them."""

from webshop.designs.questionnaires import AttentionCheck, ChoiceField, Questionnaire
from webshop.journey.contact import erase_address
from webshop.journey.steps import complete_step
from webshop.journey.trials import changing, trials_of_round
from webshop.models.database import insert_rows
from webshop.models.participants import Participant, Trial
from webshop.models.records import FieldAnswer, Response

FEWEST_FOR_A_STRAIGHT_LINE = 6


def answer_questionnaire(
    trial: Trial, step: Questionnaire, ratings: dict[str, int], fields: dict[str, str]
) -> None:
    """The first submission stands. `fields` has a choice as its number, and none that is blank."""
    with changing(trial):
        if trial.current_step != step:
            return
        for table, key, given in ((Response, "item", ratings), (FieldAnswer, "name", fields)):
            rows = [{"trial_id": trial.id, key: name, "value": given[name]} for name in given]
            insert_rows(table, *rows)
        raise_flags(trial.participant, step, ratings, fields)
        if trial.participant.screened_out:
            erase_address(trial)
            for each in trials_of_round(trial):
                each.closed = True
        else:
            complete_step(trial, step)


def raise_flags(
    participant: Participant, step: Questionnaire, ratings: dict[str, int], fields: dict[str, str]
) -> None:
    if len(ratings) >= FEWEST_FOR_A_STRAIGHT_LINE and len(set(ratings.values())) == 1:
        participant.straight_liner = True
    for field in step.fields:
        if isinstance(field, AttentionCheck) and fields[field.name] != str(field.expected):
            participant.failed_check = True
        if isinstance(field, ChoiceField) and field.must_be:
            participant.screened_out |= fields[field.name] != str(field.must_be)
