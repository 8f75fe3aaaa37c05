"""A study's report, from the same rows as its export."""

from collections import defaultdict

import pandas as pd

from webshop.analysis.report.page import About, report_page
from webshop.analysis.report.results import analyse
from webshop.analysis.report.sample import Tables
from webshop.exports.about import about, space_notes
from webshop.exports.cases import scale_versions
from webshop.exports.people_models import people_notes
from webshop.exports.stream import Progress, stream
from webshop.models.database import db, now, transaction
from webshop.models.desk import log
from webshop.models.studies import Study, materials
from webshop.studies.lifecycle import find_study
from webshop.studies.structural_model import check_for_study

NOT_NEEDED = ("events", "questionnaires", "other_measures", "choice_sets")


def study_report(name: str, model: str | None, progress: Progress | None = None) -> str:
    """`model` replaces the design's, and the report then calls it exploratory."""
    with transaction():
        study = find_study(name)
        if model and model != study.design.analysis.model:
            check_for_study(model, study)
        log("made the report", name)
    tables, design = study_tables(study, progress), study.design
    db.session.refresh(study)  # as of the tables' moment
    versions = [materials(version) for version in scale_versions(study)]
    facts = About(
        name=name,
        design=design,
        model=design.analysis.model if model is None else model.replace("\r\n", "\n").strip(),
        simulated=study.simulated,
        still_open=study.state in ("open", "paused"),
        withdrawn=study.withdrawn,
        provisional=any(each.scale.provisional for each in versions),
        measures=len(versions[-1].catalogue.measures),
        made_on=now().date(),
        provenance=about(study),
        spaces=space_notes(study),
        rankers=people_notes(study),
    )
    db.session.commit()  # hold no snapshot while computing
    return report_page(facts, analyse(tables, design, facts.model))


def study_tables(study: Study, progress: Progress | None = None) -> Tables:
    exported, rows = stream(study, progress, without=NOT_NEEDED), defaultdict(list)
    for table, row in exported.rows:
        rows[table].append(row)

    def frame(table: str) -> pd.DataFrame:
        return pd.DataFrame(rows.pop(table, []), columns=[c.name for c in exported.columns[table]])

    return Tables.of(exported.columns, frame)
