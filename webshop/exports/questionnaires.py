"""The columns for a questionnaire: each scale's score, each statement and each single question."""

import re
from functools import partial

from webshop.designs.questionnaires import (
    AttentionCheck,
    ChoiceField,
    Field,
    LikertScale,
    NumberField,
    Questionnaire,
    TextField,
)
from webshop.designs.schema import Design
from webshop.exports.cases import Case
from webshop.exports.columns import Column
from webshop.language import say

ADDRESS = re.compile(r"[^\s@]+ ?@ ?[^\s@]+\.[^\W\d_]{2,}")  # not "2 lamps @ 2.50"


def without_addresses(text: str) -> str:
    return ADDRESS.sub("[address removed]", text) if "@" in text else text


def score_columns(step: Questionnaire, design: Design) -> list[Column]:
    return [
        Column(
            f"{scale.name}_score",
            f"Mean of the statements of {scale.name}, with reversed ones turned round; "
            f"{scale.validation}",
            partial(_score, scale, _each_time(step, design)),
            f"1 to {scale.points}. Empty until answered",
        )
        for scale in step.scales
    ]


def item_columns(step: Questionnaire, design: Design) -> list[Column]:
    return [
        Column(
            item,
            say(statement.text, design.languages[0]),
            partial(_rating, item, _each_time(step, design)),
            f"1 to {scale.points}, as answered" + ". The score turns it round" * statement.reversed,
        )
        for scale in step.scales
        for item, statement in scale.items.items()
    ]


def field_columns(step: Questionnaire, design: Design) -> list[Column]:
    language, columns = design.languages[0], []
    for field in step.fields:
        labels = {}
        match field:
            case ChoiceField():
                labels = {n: say(option, language) for n, option in enumerate(field.options, 1)}
                coding = "; ".join(f"{n} = {label}" for n, label in labels.items())
            case NumberField():
                coding = f"{field.low:g} to {field.high:g}"
            case AttentionCheck():
                coding = f"1 to {step.check_scale.points}. A check, passed by {field.expected}"
            case TextField():
                coding = "Text as typed, less e-mail addresses"
        value = partial(_answer, field, _each_time(step, design))
        columns.append(
            Column(f"q_{field.name}", say(field.text, language), value, coding, labels or None)
        )
    return columns


def _each_time(step: Questionnaire, design: Design) -> bool:
    """What is asked once belongs to all of a round's trials."""
    return design.steps.index(step) in design.for_each_arm


def _rating(item: str, each_time: bool, case: Case) -> int | None:
    return (case.responses if each_time else case.round_responses).get(item)


def _score(scale: LikertScale, each_time: bool, case: Case) -> float | None:
    return scale.score(case.responses if each_time else case.round_responses)


def _answer(field: Field, each_time: bool, case: Case) -> str | float | None:
    value = (case.fields if each_time else case.round_fields).get(field.name)
    if value is None or isinstance(field, TextField):
        return value and without_addresses(value)
    return float(value) if isinstance(field, NumberField) else int(value)
