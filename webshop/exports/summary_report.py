"""The summary in words, as text or as one printable page."""

from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from flask import render_template

from webshop import labels, wording
from webshop.catalogue import Catalogue
from webshop.catalogue.savings import Saving
from webshop.exports.summary import Summary
from webshop.language import Language, _, gettext, speaking
from webshop.models.database import now
from webshop.models.studies import Study, materials

MEASURES_SHOWN = 10


class Row(NamedTuple):
    label: str
    figure: str
    share: float | None = None  # for a bar


class Section(NamedTuple):
    title: str
    note: str
    rows: list[Row]


def report(study: Study, summary: Summary, language: Language, form: Literal["txt", "html"]) -> str:
    catalogue = materials(study.current_scale_id()).catalogue.in_language(language)
    with speaking(language):
        today = now().date()
        return render_template(
            f"reports/summary.{form}",
            title=_("Energy advice by %(name)s", name=study.organiser.name or study.name),
            period=" \N{EN DASH} ".join(
                wording.day(each, "d MMMM y") for each in (summary.since or today, today)
            ),
            simulated=summary.reach["simulated"],
            sections=_sections(summary, catalogue),
        )


def _sections(summary: Summary, catalogue: Catalogue) -> list[Section]:
    reach = summary.reach
    stages = {
        "started": _("Started"),
        "advised": _("Got advice"),
        "planned": _("Chose a measure"),
        "asked": _("Were asked how it went"),
        "answered": _("Answered"),
    }
    kinds = {
        "tenants": _("Rent their home"),
        "hardship": _("Are cold or damp, or find the bills hard"),
    }

    def households(labelled: dict[str, str], of: str) -> list[Row]:
        return [
            Row(label, wording.number(reach[stage]), reach[stage] / (reach[of] or 1))
            for stage, label in labelled.items()
        ]

    described = _(
        "Of the %(count)s that described their home.", count=wording.number(reach["described"])
    )
    who = [Section(_("Who was reached"), described, households(kinds, "described"))]
    ticked = Row(
        _("Measures ticked off, with no follow-up yet"), wording.number(summary.ticked_off)
    )
    reported_note = _(
        "Estimates for what households say that they did, and only for the %(count)s that "
        "answered. No meter was read, and some would have done it anyway.",
        count=wording.number(reach["answered"]),
    )

    def title(measure: str) -> str:
        return catalogue.by_id[measure].title if measure in catalogue.by_id else measure

    return [
        Section(
            _("Reach"), _("Households. A browser counts as one."), households(stages, "started")
        ),
        *(who if reach["described"] else []),
        Section(
            _("Reported savings"),
            reported_note,
            _yearly(summary.reported, catalogue) if reach["answered"] else [],
        ),
        Section(
            _("Planned savings"),
            _("If every first plan were carried out in full."),
            [*_yearly(summary.planned, catalogue), ticked],
        ),
        Section(
            _("Most often done"),
            _("Households that reported it."),
            _ranked(summary.done, title)[:MEASURES_SHOWN],
        ),
        Section(
            _("What got in the way"),
            _("Times that it was named for a measure."),
            _ranked(summary.barriers, lambda barrier: gettext(labels.BARRIERS[barrier])),
        ),
    ]


def _yearly(total: Saving, catalogue: Catalogue) -> list[Row]:
    return [
        Row(_("Money a year"), wording.money(total.money, catalogue.homes)),
        Row(_("Energy a year"), f"{wording.about(total.kwh)} kWh"),
        Row(_("CO₂ a year"), f"{wording.about(total.co2)} kg"),
    ]


def _ranked(counts: Counter[str], label: Callable[[str], str]) -> list[Row]:
    most = max(counts.values(), default=1)
    return [Row(label(key), wording.number(n), n / most) for key, n in counts.most_common()]
