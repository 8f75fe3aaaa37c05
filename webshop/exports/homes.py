"""The columns for what a household said about its home."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from webshop.catalogue.home import HomeAnswers
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import Concern
from webshop.exports.cases import Case
from webshop.exports.columns import YES_NO, Column
from webshop.labels import CONCERNS

Getter = Callable[[HomeAnswers], object]


def home_columns(used: list[Homes]) -> list[Column]:
    def names(section: str) -> list[str]:
        return list(dict.fromkeys(name for homes in used for name in getattr(homes, section)))

    def column(name: str, description: str, get: Getter, coding: str = "") -> Column:
        return Column(f"home_{name}".replace("-", "_"), description, partial(_said, get), coding)

    columns = [
        column("owned", "Whether the household owns its home", lambda a: a.owns, YES_NO),
        column("dwelling", "The kind of home", lambda a: a.dwelling, "; ".join(names("dwellings"))),
        column("age", "When it was built", lambda a: a.age, "; ".join(names("ages"))),
        column("heating", "How it is heated", lambda a: a.heating, "; ".join(names("heating"))),
        column("people", "People in the household", lambda a: a.people, "6 = six or more"),
        column("has", "What was ticked", lambda a: " ".join(a.has), "; ".join(names("tick_boxes"))),
    ]
    for concern in get_args(Concern):
        columns.append(column(concern, CONCERNS[concern], partial(_ticked, concern), YES_NO))
    for name in names("carriers"):
        use, price = partial(_use, name), partial(_price, name)
        columns.append(column(f"{name}_kwh", f"Yearly use of {name}, if given", use, "kWh"))
        columns.append(column(f"{name}_price", f"Price of {name}, if given", price, "For one kWh"))
    return columns


def _said(get: Getter, case: Case) -> object:
    answers = case.trial.home.answers
    return get(answers) if answers else None


def _ticked(concern: str, answers: HomeAnswers) -> bool:
    return concern in answers.concerns


def _use(carrier: str, answers: HomeAnswers) -> float | None:
    return answers.use.get(carrier)


def _price(carrier: str, answers: HomeAnswers) -> float | None:
    return answers.prices.get(carrier)
