"""The page about the home."""

import re
from collections.abc import Mapping
from typing import get_args

from flask.typing import ResponseReturnValue
from werkzeug.datastructures import ImmutableMultiDict

from webshop import wording
from webshop.catalogue.home import HomeAnswers, own_home
from webshop.catalogue.homes import Bill, Homes, Option
from webshop.catalogue.measures import Concern
from webshop.designs.steps import AboutHome
from webshop.journey.describe_home import describe_home
from webshop.language import _, say
from webshop.models.participants import Trial
from webshop.views.forms import Form, all_among
from webshop.views.whereabouts import onward

MOST_PEOPLE = 6
MONTHLY_LOOKING = 0.2  # of our estimate for a year


def home_page(trial: Trial, step: AboutHome) -> ResponseReturnValue:
    form, homes = Form(), trial.catalogue.homes
    questions = _questions(homes)
    if form.posted and (described := _read(form, homes, questions)):
        describe_home(trial, step, described)
        return onward(trial)
    if not form.posted and (before := trial.home.answers):
        form.values = _as_form(before, homes)
    return form.page(
        "household/home.html",
        trial=trial,
        step=step,
        homes=homes,
        questions=questions,
        bills=_bills(homes),
    )


def _questions(homes: Homes) -> dict[str, tuple[str, dict[str, str]]]:
    def labels(options: dict[str, Option]) -> dict[str, str]:
        return {name: say(option.label) for name, option in options.items()}

    people = {str(n): str(n) for n in range(1, MOST_PEOPLE)} | {str(MOST_PEOPLE): f"{MOST_PEOPLE}+"}
    return {
        "tenure": (_("Do you rent or own?"), {"rent": _("I rent"), "own": _("I own my home")}),
        "dwelling": (_("What do you live in?"), labels(homes.dwellings)),
        "age": (_("When was it built?"), labels(homes.ages)),
        "heating": (_("How is it heated?"), labels(homes.heating)),
        "people": (_("How many people are in your household?"), people),
    }


def _bills(homes: Homes) -> dict[str, Bill]:
    return {name: carrier.bill for name, carrier in homes.carriers.items() if carrier.bill}


def _read(
    form: Form, homes: Homes, questions: Mapping[str, tuple[str, dict[str, str]]]
) -> HomeAnswers | None:
    picked: dict[str, str] = {}
    for name, (question, options) in questions.items():
        problem = {name: _("Answer: %(question)s", question=question)}
        picked |= form.one_each("home", problem, {option: option for option in options})
    ticked = all_among(form.values.getlist("concern"), ("none", *get_args(Concern)))
    concerns = tuple(concern for concern in get_args(Concern) if concern in ticked)
    problem_text = _("Tick what is true of your home, or None of these")
    form.require(concerns or "none" in ticked, "concern", problem_text)

    use, prices = {}, {}
    for name, bill in _bills(homes).items():
        carrier = wording.carrier_name(name, homes)
        label = _("Yearly use of %(carrier)s, in %(unit)s", carrier=carrier, unit=bill.unit)
        if amount := _amount(form, f"use-{name}", label, bill.use, _unit_pattern(bill)):
            use[name] = amount * bill.kwh_per_unit
        label = _("Price of %(carrier)s, per %(unit)s", carrier=carrier, unit=bill.unit)
        label += f" ({homes.currency})"
        money = rf"{re.escape(homes.currency)}|euros?|eur|(/|per)\s*{_unit_pattern(bill)}"
        if amount := _amount(form, f"price-{name}", label, bill.price, money):
            prices[name] = amount / bill.kwh_per_unit
    if not form.valid:
        return None

    present = all_among(form.values.getlist("has"), homes.tick_boxes)
    has = tuple(name for name in homes.tick_boxes if name in present)
    owns, people = picked["tenure"] == "own", int(picked["people"])
    kind = picked["dwelling"], picked["age"], picked["heating"]
    described = HomeAnswers(owns, *kind, people, has, concerns, use, prices)
    estimated = own_home(homes, HomeAnswers(owns, *kind, people, has)).energy
    for name in use:
        values = {"carrier": wording.carrier_name(name, homes)}
        unused = _("By your answers, nothing uses %(carrier)s. Check them, or clear this", **values)
        field = f"use-{name}"
        form.require(name in estimated, field, unused)
        low = use[name] < MONTHLY_LOOKING * estimated.get(name, 0)
        confirmed = form.values.get(f"confirmed-{name}") == form.values.get(field)
        monthly = _(
            "That is little %(carrier)s for a whole year. If it is right, send it again", **values
        )
        form.require(confirmed or not low, field, monthly)
    return described if form.valid else None


def _unit_pattern(bill: Bill) -> str:
    return re.escape(bill.unit).replace("m³", "(m[³3]|kuub)")


def _amount(
    form: Form, field: str, label: str, plausible: tuple[float, float], units: str
) -> float | None:
    """Empty or zero is "I don't know"."""
    known = form.text(field).strip("0., ")
    return form.amount(field, label, plausible, units) if known else None


def _as_form(answers: HomeAnswers, homes: Homes) -> ImmutableMultiDict[str, str]:
    fields = [
        ("home-tenure", "own" if answers.owns else "rent"),
        ("home-dwelling", answers.dwelling),
        ("home-age", answers.age),
        ("home-heating", answers.heating),
        ("home-people", str(answers.people)),
        *(("has", name) for name in answers.has),
        *(("concern", name) for name in answers.concerns or ["none"]),
    ]
    for name, bill in _bills(homes).items():
        if kwh := answers.use.get(name):
            fields.append((f"use-{name}", wording.number(kwh / bill.kwh_per_unit, "0.##")))
        if price := answers.prices.get(name):
            fields.append((f"price-{name}", wording.number(price * bill.kwh_per_unit, "0.00###")))
    return ImmutableMultiDict(fields)
