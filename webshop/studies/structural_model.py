"""Checking a structural model against its study, long before there are data."""

from webshop.analysis.report.model_names import check_model
from webshop.designs.notation import ModelError
from webshop.exports.participants import trial_tables
from webshop.models.studies import Study, materials


def check_for_study(model: str, study: Study) -> None:
    homes = materials(study.scale_id).catalogue.homes
    columns = [column.name for column in trial_tables(study.design, [homes])[0].columns]
    check_model(model, study.design, columns)


def model_warning(study: Study) -> str | None:
    """Only a warning: a study is worth running whether or not it has a model."""
    try:
        if study.design.analysis.model:
            check_for_study(study.design.analysis.model, study)
    except ModelError as error:
        faults = " ".join(str(error).splitlines()[1:])
        return f"The design's structural model does not fit it, so will give no result. {faults}"
    return None
