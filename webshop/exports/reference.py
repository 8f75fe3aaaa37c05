"""The tables that describe a study, not its participants: the measures and the codebook."""

from collections.abc import Iterator

from webshop.catalogue.savings import cost, saving_of
from webshop.designs.schema import Design
from webshop.exports.columns import YES_NO, Column
from webshop.language import Phrase, say
from webshop.models.studies import materials

CODEBOOK_HEADER = ["table", "column", "description", "coding"]


def measure_columns(scale_id: int) -> list[Column]:
    pinned = materials(scale_id)
    home, scale = pinned.catalogue.reference_home, pinned.scale
    # fmt: off
    return [
        Column("measure_id", "The measure", lambda m: m.id),
        Column("scale_version", "Each version that the study used has its own rows",
               lambda m: scale_id),
        Column("scale_provisional", "Whether real answers have yet to calibrate that version",
               lambda m: scale.provisional, YES_NO),
        Column("title", "Its title in the shop", lambda m: m.title),
        Column("question", "Its intake question", lambda m: m.question),
        Column("category", "Its category", lambda m: m.category),
        Column("difficulty", "Its difficulty", lambda m: scale.difficulty[m.id], "Logits"),
        Column("difficulty_se", "The uncertainty of that", lambda m: scale.se[m.id], "Logits"),
        Column("saving_kwh", f"Yearly saving for {say(home.homes.description)}",
               lambda m: saving_of(m, home).kwh, "kWh"),
        Column("saving_money", "The same in money",
               lambda m: saving_of(m, home).money, home.homes.currency),
        Column("cost_low", "Lowest cost, before subsidy",
               lambda m: cost([m], home)[0], home.homes.currency),
        Column("cost_high", "Highest cost, before subsidy",
               lambda m: cost([m], home)[1], home.homes.currency),
        Column("effort", "How much work it is", lambda m: m.effort, "habit; quick; diy; installer"),
        Column("tenants", "Whether a tenant can do it",
               lambda m: m.tenants, "yes; ask = if the landlord agrees; no"),
        Column("comfort", "What it does to comfort at home; ours are model-labelled",
               lambda m: m.comfort, "less; same; more"),
    ]
    # fmt: on


def codebook(tables: dict[str, list[Column]], design: Design) -> Iterator[list[str]]:
    for table, columns in tables.items():
        for column in columns:
            yield [table, column.name, column.description, column.coding]
    for scale in design.scales:
        for item, statement in scale.items.items():
            coding = "Reversed" if statement.reversed else ""
            yield [
                "questionnaires",
                f"item = {item}",
                _in_each_language(design, statement.text),
                coding,
            ]
    consent = design.consent
    wording = _in_each_language(design, *consent.information, consent.statement)
    yield ["participants", f"consent_version = {consent.version}", wording, ""]


def _in_each_language(design: Design, *phrases: Phrase) -> str:
    texts = (" ".join(say(phrase, language) for phrase in phrases) for language in design.languages)
    return " | ".join(dict.fromkeys(texts))
