"""Loading a researcher's own questionnaire in place of a step's scales."""

from pathlib import Path

import msgspec

from webshop.designs import as_data
from webshop.designs.questionnaires import LikertScale, Questionnaire
from webshop.designs.schema import Design
from webshop.designs.sheets.reading import UNCHANGED, read_sheet
from webshop.designs.sheets.scales import remarks, scales_from
from webshop.errors import UserError
from webshop.models.database import transaction
from webshop.models.desk import log
from webshop.studies.lifecycle import change_design, find_study
from webshop.studies.model_items import lost_names, model_remarks, with_new_items


def find_questionnaire(design: Design, name: str) -> Questionnaire:
    steps = {step.name: step for step in design.questionnaires}
    if name not in steps:
        raise UserError(
            f"This study has no questionnaire '{name}'. It has: {', '.join(steps) or 'none'}."
        )
    return steps[name]


def load_questionnaire(
    name: str, step_name: str, path: Path, sheet: str | None = None
) -> list[str]:
    """Returns what the researcher should know."""
    study = find_study(name)
    if study.state != "draft":
        raise UserError(f"'{name}' is {study.state}, so its design is frozen. Load it into a copy.")
    old, fingerprint = study.design, study.fingerprint
    step = find_questionnaire(old, step_name)
    found = read_sheet(path, old.languages[0], sheet)
    new = _with_scales(old, step, scales_from(found, step, old.languages))
    if new != old:
        change_design(name, new, replacing=fingerprint)
        with transaction():
            log(f"loaded the questionnaire {step_name} from {path.name}", name)
    loaded, count = find_questionnaire(new, step_name), len(found.rows)
    return [
        f"'{step_name}' now has the {count} statement{'s' * (count > 1)} in {path.name}.",
        *remarks(found, step, loaded, old.languages),
        *model_remarks(old, new),
    ]


def _with_scales(old: Design, step: Questionnaire, scales: list[LikertScale]) -> Design:
    names = [scale.name for scale in scales]
    gone = [scale.name for scale in step.scales if scale.name not in names]

    def refusal(fault: str) -> UserError:
        hint = f"The file has {', '.join(names)}, and lacks {', '.join(gone)}. Is one a new name?"
        return UserError("\n".join([UNCHANGED, fault, *[hint] * bool(gone)]))

    if (outcome := old.analysis.primary_outcome) in (f"{name}_score" for name in gone):
        raise refusal(
            f"The primary outcome is {outcome}. Keep a scale of that name, "
            "or first choose another primary outcome."
        )
    data = as_data(old)
    data["steps"][old.steps.index(step)]["scales"] = as_data(scales)
    data["analysis"]["model"] = with_new_items(old.analysis.model, step.scales, scales)
    try:
        new = msgspec.convert(data, Design)
    except msgspec.ValidationError as error:
        fault = str(error).partition(" - at `$")[0]
        raise refusal(f"{fault}. Change the file, or first change the design.") from None
    if lost := lost_names(old, new):
        raise refusal(
            f"The structural model uses {', '.join(lost[:8])}, which the file does not give. "
            "Keep those in the file, or first take them out of the model, or empty it."
        )
    return new
