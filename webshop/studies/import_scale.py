"""A published scale in place of the site's own."""

from math import isfinite
from statistics import correlation

from webshop.analysis.coding import Coding, Meaning
from webshop.catalogue import Catalogue
from webshop.catalogue.scale import Scale
from webshop.errors import UserError, with_faults
from webshop.models.database import transaction
from webshop.models.desk import log
from webshop.models.studies import ScaleVersion, materials
from webshop.studies.versions import add_scale, latest_scale
from webshop.tables import Table, key, number

ASSUMED_SE = 0.3  # where the file gives none
SE_NAMES = (
    "se",
    "difficulty_se",
    "difficulty_sd",
    "std_error",
    "std_err",
    "standard_error",
    "error",
)
LARGEST = 15  # logits


def import_scale(table: Table, ability_mean: float, ability_sd: float) -> ScaleVersion:
    if not isfinite(ability_mean + ability_sd):
        raise UserError("The ability's mean and SD must be numbers.")
    with transaction():
        latest = latest_scale()
        present = materials(latest.id)
        difficulty, se = _read(table, present.catalogue)
        starting = [measure.difficulty for measure in present.catalogue.measures]
        if _runs_backwards(starting, [*difficulty.values()]):
            raise UserError(
                f"Nothing was imported. In {table.name} the rare measures are not the harder ones. "
                "Give difficulties in logits, not easiness (eRm's beta) or proportions."
            )
        assumed = sum(error is None for error in se.values())
        origin = f"imported from {table.name}"
        origin += f", with an SE of {ASSUMED_SE} assumed for {assumed}" if assumed else ""
        errors = {measure: error or ASSUMED_SE for measure, error in se.items()}
        scale = Scale(difficulty, errors, ability_sd, provisional=False, ability_mean=ability_mean)
        log(f"imported a scale from {table.name}")
        return add_scale(latest.catalogue_id, scale, origin)


def _runs_backwards(starting: list[float], imported: list[float]) -> bool:
    """Or does not run at all. Starting values that are all alike give no direction."""
    if len(set(imported)) == 1:
        return len(imported) > 1
    return len(set(starting)) > 1 and correlation(starting, imported) < 0


def _read(table: Table, catalogue: Catalogue) -> tuple[dict[str, float], dict[str, float | None]]:
    names = table.find("measure_id", "measure", "item", "id", "title")
    values, errors = table.find("difficulty"), table.find(*SE_NAMES)
    if names is None or values is None:
        raise UserError(
            f"{table.name} needs the columns measure_id and difficulty in one row of headings. "
            f"Row {table.header_row} has: {', '.join(table.header[:10])}."
        )
    ids = {key(name): m.id for m in catalogue.measures for name in (m.title, m.id)}
    difficulty, faults = {}, []
    se: dict[str, float | None] = {}
    for index in range(len(table.cells)):
        row = table.row(index)
        if (measure := ids.get(key(row[names]))) is None:
            if row[values]:  # otherwise a heading or a footnote
                faults.append(
                    f"{table.place(index, names)}: '{row[names]}' is not in the catalogue"
                )
            continue
        if measure in difficulty:
            faults.append(f"{table.place(index, names)}: '{row[names]}' is there twice")
        difficulty[measure], se[measure] = number(row[values]), None
        if not abs(difficulty[measure]) <= LARGEST:
            faults.append(
                f"{table.place(index, values)}: '{row[values]}' is not a number of logits"
            )
        if errors is not None and Coding().meanings([row[errors]]) != [Meaning.MISSING]:
            se[measure] = error = number(row[errors].strip("()"))
            if not 1e-4 <= error <= LARGEST:
                faults.append(
                    f"{table.place(index, errors)}: '{row[errors]}' is not a positive error"
                )
    # Starting values cannot fill a gap: they have another origin.
    if absent := [measure for measure in catalogue.by_id if measure not in difficulty]:
        faults.insert(0, f"No difficulty for {len(absent)} measure(s): {', '.join(absent)}")
    if faults:
        raise UserError(with_faults("Nothing was imported.", faults))
    return {m: difficulty[m] for m in catalogue.by_id}, {m: se[m] for m in catalogue.by_id}
