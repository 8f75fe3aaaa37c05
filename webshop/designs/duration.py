"""How long a design takes, for its first page. An estimate from assumed times, not measured."""

from webshop.designs.arms import Arm
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.schema import Design
from webshop.designs.steps import (
    Browse,
    Feedback,
    Preferences,
    Questions,
    RateAgain,
    Shop,
    Step,
    Together,
)


def minutes(design: Design) -> int:
    """In the longest arm, so that it says nothing about which one a household will get."""
    total, repeated = 0.0, design.for_each_arm
    for number, step in enumerate(design.steps):
        each = [_seconds(step, arm) for arm in design.arms or [None]]
        total += sum(each) if number in repeated else max(each)
    return round(total / 60)


def _seconds(step: Step, arm: Arm | None) -> float:
    intake = arm and arm.intake
    match step:
        case Questions():
            return 4 * step.count
        case Questionnaire():
            return 4 * (len(step.items) + len(step.fields))
        case Preferences() if intake == "choices":
            return 2 * step.choices * step.choice_size
        case Preferences() if intake == "ratings":
            return (6 + 4 * step.ask_since) * step.ratings
        case RateAgain():
            return 6 * step.count
        case Feedback():
            return 10 * step.count
        case Shop() | Browse() | Together():
            return 60
    return 30
