"""Figures as households read them, on pages and in mail, in the language being spoken."""

from datetime import date
from functools import lru_cache
from math import ceil

from babel.dates import format_date
from babel.numbers import format_decimal

from webshop.catalogue import savings
from webshop.catalogue.applicability import unknown_needs
from webshop.catalogue.home import Home
from webshop.catalogue.homes import Homes
from webshop.catalogue.measures import Measure
from webshop.language import Language, _, ngettext, say, spoken

LONGEST_PAYBACK_YEARS = 25


def number(value: float, pattern: str = "#,##0") -> str:
    return _formatted(value, pattern, spoken.get())


@lru_cache(maxsize=4096)
def _formatted(value: float, pattern: str, language: Language) -> str:
    return format_decimal(value, pattern, locale=language)


def about(value: float) -> str:
    """Two significant figures: estimates deserve no more."""
    if 0 < abs(value) < 1:
        return number(round(value, 2), "0.00")
    return number(round(float(f"{value:.2g}")))


def money(value: float, homes: Homes) -> str:
    return in_currency(about(value), homes)


def in_currency(amount: str, homes: Homes) -> str:
    return _("%(currency)s%(amount)s", currency=homes.currency, amount=amount)


def cost(measures: list[Measure], home: Home) -> str:
    """As it stands within a sentence."""
    low, high = savings.cost(measures, home)
    lowest, highest = (in_currency(number(round(each)), home.homes) for each in (low, high))
    if not high:
        return _("free")
    if not low:
        return _("up to %(high)s", high=highest)
    return _("%(low)s to %(high)s", low=lowest, high=highest) if high > low else lowest


def payback(measures: list[Measure], home: Home) -> str:
    saving = savings.plan_saving(measures, home)
    soonest, latest = (savings.payback_years(each, saving) for each in savings.cost(measures, home))
    if soonest > LONGEST_PAYBACK_YEARS:
        return _("Does not pay back within %(years)s years", years=LONGEST_PAYBACK_YEARS)
    if latest <= 1:
        return _("Pays back within a year")
    if soonest < 1 or round(soonest) == ceil(latest):
        return _("Pays back within %(years)s years", years=ceil(latest))
    return _("Pays back in %(low)s to %(high)s years", low=round(soonest), high=ceil(latest))


def middle_cost(measure: Measure, home: Home) -> str:
    price = savings.middle_cost(measure, home)
    return money(price, home.homes) if price else _("free")


def middle_payback(measure: Measure, home: Home) -> str:
    """For a narrow column."""
    price = savings.middle_cost(measure, home)
    years = savings.payback_years(price, savings.saving_of(measure, home))
    if not price:
        return _("At once")
    too_long = years > LONGEST_PAYBACK_YEARS
    shown = f"{LONGEST_PAYBACK_YEARS}+" if too_long else "<1" if years < 1 else round(years)
    return _("%(years)s yr", years=shown)


def both_sides(saving: savings.Saving, home: Home) -> str:
    """What goes down and what goes up, or where generated power goes. Empty if neither happens."""
    sentences = []
    if any(kwh <= -1 for kwh in saving.less.values()):
        sides = sorted(saving.less.items(), key=lambda side: -side[1])
        sentences.append(", ".join(_side(*side, home) for side in sides if abs(side[1]) >= 1) + ".")
    if saving.own_use:
        sentences.append(
            _(
                "You use about %(own)s kWh of your own power, and feed in %(exported)s kWh "
                "at a lower price.",
                own=about(saving.own_use),
                exported=about(saving.exported),
            )
        )
    return " ".join(sentences)


def _side(carrier: str, kwh: float, home: Home) -> str:
    values = {
        "amount": billed(carrier, abs(kwh), home.homes),
        "carrier": carrier_name(carrier, home.homes),
        "money": money(abs(kwh) * home.prices[carrier], home.homes),
    }
    if kwh > 0:
        return _("%(amount)s less %(carrier)s (%(money)s)", **values)
    return _("%(amount)s more %(carrier)s (%(money)s)", **values)


def billed(carrier: str, kwh: float, homes: Homes) -> str:
    """In the unit of the bill."""
    bill = homes.carriers[carrier].bill
    return f"{about(kwh / bill.kwh_per_unit)} {bill.unit}" if bill else f"{about(kwh)} kWh"


def unit_price(carrier: str, home: Home) -> str:
    bill = home.homes.carriers[carrier].bill
    price = home.prices[carrier] * (bill.kwh_per_unit if bill else 1)
    amount = in_currency(number(round(price, 2), "#,##0.00"), home.homes)
    return f"{amount}/{bill.unit if bill else 'kWh'}"


def carrier_name(carrier: str, homes: Homes) -> str:
    return say(homes.carriers[carrier].label or carrier)


def own_figures(measure: Measure, home: Home) -> str:
    """The sum for this home, where the catalogue's text gives it for the reference home."""
    used = [name for name in measure.end_uses if home.uses[name]]
    names = [say(home.homes.end_uses[name].label) for name in used]
    return _(
        "We estimate that your home uses %(kwh)s kWh a year for %(uses)s. "
        "This takes away %(share)s%% of that.",
        kwh=about(sum(sum(home.uses[name].values()) for name in used)),
        uses=", ".join(names) if len(names) <= 6 else _("everything together"),
        share=about(100 * measure.share),
    )


def needs(measure: Measure, home: Home) -> str:
    features, names = home.homes.features, unknown_needs(measure, home)
    labels = (features[name].label if features else name.replace("-", " ") for name in names)
    return ", ".join(say(label) for label in labels if label)


def tenant_note(measure: Measure, home: Home) -> str:
    if measure.tenants == "yes" or (home.answers and home.answers.owns):
        return ""
    if home.answers:
        return _("Your landlord must agree")
    if measure.tenants == "ask":
        return _("Renting? Your landlord must agree")
    return _("Renting? Only your landlord can do this")


def whose_home(home: Home) -> str:
    return _("for your home") if home.answers else _("for a typical home")


def period(days: int) -> str:
    if days % 7:
        return ngettext("%(num)s day", "%(num)s days", days) % {"num": days}
    return ngettext("%(num)s week", "%(num)s weeks", days // 7) % {"num": days // 7}


def day(when: date, pattern: str = "d MMMM") -> str:
    return format_date(when, pattern, locale=spoken.get())


def code(characters: str) -> str:
    return "-".join(characters[n : n + 4] for n in range(0, len(characters), 4))


def sentence(text: str) -> str:
    """Jinja's `capitalize` would also lower the rest, a currency included."""
    return text[:1].upper() + text[1:]
