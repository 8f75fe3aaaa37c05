"""The scales that a spreadsheet makes of a step's. What it leaves out stays as it was."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from webshop.designs.questionnaires import LikertScale, Questionnaire, Statement
from webshop.designs.sheets.columns import HIGHEST, LOWEST, OF_SCALE, TEXT
from webshop.designs.sheets.reading import Sheet
from webshop.designs.sheets.writing import Cells, scale_cells, statement_cells
from webshop.language import NAMES, SOURCE, Language, OptionalPhrase

Languages = Sequence[Language]


def scales_from(sheet: Sheet, step: Questionnaire, languages: Languages) -> list[LikertScale]:
    old = {scale.name: scale for scale in step.scales}
    names = [row["scale"] for row in sheet.rows]
    interleaved = len(list(groupby(names))) > len(set(names))
    scales = []
    for name in dict.fromkeys(names):
        before, said = old.get(name), sheet.scales.get(name, {})
        known = [statement_cells(each, languages) for each in before.statements] if before else []
        statements = tuple(
            _statement(row, known, place if interleaved else None)
            for place, row in enumerate(sheet.rows, 1)
            if row["scale"] == name
        )
        kept = scale_cells(before, languages) if before else _usual(step, languages)
        scale = LikertScale(
            name,
            statements,
            int(said.get("points") or kept["points"]),
            _phrase(_completed(said, [kept], LOWEST), LOWEST),
            _phrase(_completed(said, [kept], HIGHEST), HIGHEST),
            said.get("validated_in", ""),
            (said.get("trait") or kept["trait"]) == "yes",  # only a plain no lifts its consent
        )
        if before and "validated_in" not in said and asks_the_same(before, scale, languages):
            scale = replace(scale, validated_in=before.validated_in)
        scales.append(scale)
    return scales


def asks_the_same(one: LikertScale, other: LikertScale, languages: Languages) -> bool:
    def asked(scale: LikertScale) -> object:
        statements = [(statement_cells(each, languages), each.place) for each in scale.statements]
        return statements, scale_cells(replace(scale, validated_in="", trait=False), languages)

    return asked(one) == asked(other)


def remarks(
    sheet: Sheet, old: Questionnaire, new: Questionnaire, languages: Languages
) -> Iterator[str]:
    """What the researcher may not have meant."""
    before, after = ({scale.name: scale for scale in step.scales} for step in (old, new))
    changed = [
        scale
        for name, scale in after.items()
        if name not in before or not asks_the_same(before[name], scale, languages)
    ]
    sources = {s.name: s for s in changed if s.name in before and before[s.name].validated_in}
    for remark, names in {
        "These scales are gone": [name for name in before if name not in after],
        "These have changed, so are now marked as not validated": [
            name for name, scale in sources.items() if not scale.validated_in
        ],
        "These have changed, but the file names the same validation. Empty it unless it holds": [
            name for name, s in sources.items() if s.validated_in == before[name].validated_in
        ],
        "These columns were not used": [f"'{heading}'" for heading in sheet.unused[:10]],
    }.items():
        if names:
            yield f"{remark}: {', '.join(names)}."
    if not changed:
        return
    if "reversed" not in sheet.rows[0]:
        yield "The file has no column reversed, so no new statement is reverse-scored."
    if "points" not in sheet.rows[0]:
        points = " or ".join(sorted({str(scale.points) for scale in changed}))
        yield f"The file has no column points, so its statements are answered on {points} points."
    cells = [statement_cells(each, languages) for each in new.items.values()]
    for language in languages:
        if lacking := sum(not each[TEXT[language]] for each in cells):
            yield (
                f"{lacking} of the statements have no {TEXT[language]}, so households that read "
                f"{NAMES[language]} get those in another language."
            )
    yield "Check that the step's instruction and each scale's end labels fit the new statements."


def _usual(step: Questionnaire, languages: Languages) -> Cells:
    """For a new scale: what all of the step's have in common, and otherwise the default."""
    default = scale_cells(LikertScale("new", ()), languages)
    theirs = [scale_cells(scale, languages) for scale in step.scales]
    values = {column: {cells[column] for cells in theirs} for column in OF_SCALE}
    return default | {column: each.pop() for column, each in values.items() if len(each) == 1}


def _statement(row: Cells, known: list[Cells], place: int | None) -> Statement:
    cells = _completed(row, known, TEXT)
    return Statement(_phrase(cells, TEXT), cells.get("reversed") == "yes", place)


def _completed(said: Cells, known: list[Cells], columns: dict[Language, str]) -> Cells:
    """Only the same words as before keep their translation, and their direction."""
    words = {column: said[column] for column in columns.values() if column in said}
    return next((each for each in known if words.items() <= each.items()), {}) | said


def _phrase(cells: Cells, columns: dict[Language, str]) -> OptionalPhrase:
    texts = {language: cells[name] for language, name in columns.items() if cells.get(name)}
    return texts if texts.keys() - {SOURCE} else texts.get(SOURCE, "")
