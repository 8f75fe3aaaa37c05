"""How one catalogue's measures differ from another's."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from webshop.catalogue import Catalogue
from webshop.catalogue.measures import Measure
from webshop.catalogue.rows import LANGUAGES, TRANSLATION_COLUMNS
from webshop.catalogue.writing import as_rows
from webshop.language import NAMES

NAMED = 10  # in a note

Rows = dict[str, dict[str, str]]


class Change(Struct, frozen=True):
    column: str
    old: str
    new: str


class Changed(Struct, frozen=True):
    measure: Measure  # as it will be
    cells: list[Change]


class Changes(Struct, frozen=True):
    """False if there are none."""

    added: list[Measure]
    removed: list[Measure]
    changed: list[Changed]
    reordered: bool
    notes: list[str]

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed or self.reordered)


def compare(old: Catalogue, new: Catalogue) -> Changes:
    before, after = as_rows(old), as_rows(new)
    kept = [measure for measure in after if measure in before]
    changed = [
        Changed(
            new.by_id[m],
            [Change(c, before[m][c], cell) for c, cell in after[m].items() if cell != before[m][c]],
        )
        for m in kept
        if before[m] != after[m]
    ]
    only_the_sum = [
        each.measure.id
        for each in changed
        if {cell.column for cell in each.cells} & {"saving_calculation", "share", "generates_kwh"}
        == {"saving_calculation"}
    ]
    unchanged_saving = (
        "A saving comes from share and end_uses, so saving_calculation alone changes no figure",
        only_the_sum,
    )
    notes = [
        f"{sentence}: {listed(named)}."
        for sentence, named in (
            *_safety(old, new),
            *_translation(before, after),
            *_idle(new),
            unchanged_saving,
        )
        if named
    ]
    return Changes(
        added=[measure for measure in new.measures if measure.id not in before],
        removed=[measure for measure in old.measures if measure.id not in after],
        changed=changed,
        reordered=kept != [measure for measure in before if measure in after],
        notes=notes,
    )


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - NAMED:,} more" if len(every) > NAMED else ""
    return ", ".join(every[:NAMED]) + more


def _safety(old: Catalogue, new: Catalogue) -> Iterator[tuple[str, list[str]]]:
    pairs = [(old.by_id[m.id], m) for m in new.measures if m.id in old.by_id]
    freedom = ("no", "ask", "yes").index
    yield (
        "Safety: these lose their warning",
        [now.id for was, now in pairs if was.warning and not now.warning],
    )
    yield (
        "Safety: these will be advised to homes that avoid_when kept them from",
        [now.id for was, now in pairs if set(was.avoid_when) - set(now.avoid_when)],
    )
    yield (
        "Safety: tenants will be told that they are freer to do these",
        [now.id for was, now in pairs if freedom(now.tenants) > freedom(was.tenants)],
    )


def _translation(before: Rows, after: Rows) -> Iterator[tuple[str, list[str]]]:
    for language in LANGUAGES:
        stale, missing = [], []
        pairs = [(n, of) for n, (each, of) in TRANSLATION_COLUMNS.items() if each == language]
        for measure, row in after.items():
            was = before.get(measure, {})
            for name, original in pairs:
                if row[name] and row[name] == was.get(name) and row[original] != was[original]:
                    stale.append(f"{measure} ({name})")
                elif row[original] and not row[name]:
                    missing.append(measure)
        yield f"The English changed, but the _{language} column beside it did not", stale
        yield (
            f"Households who choose {NAMES[language]} will read English where a _{language} "
            "column is blank",
            list(dict.fromkeys(missing)),
        )


def _idle(new: Catalogue) -> Iterator[tuple[str, list[str]]]:
    yield (
        "These save no energy, so advice that goes by savings has no use for them",
        [m.id for m in new.measures if not (m.share or m.generates_kwh)],
    )
    known = {*new.homes.features, *new.by_id, *(f"not:{measure}" for measure in new.by_id)}
    yield (
        "These names in ruled_out_by are no measure or feature, and will rule nothing out",
        [
            f"{name} (in {m.id})"
            for m in new.measures
            for name in m.ruled_out_by
            if name not in known
        ],
    )
