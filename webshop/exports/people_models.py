"""Whether the rankers that learn from other people were learnt, or fell back."""

from collections import Counter
from functools import lru_cache

from sqlalchemy import func, select

from webshop.exports.columns import Column
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.people import PeopleVersion
from webshop.models.studies import Study
from webshop.recommenders.people import NEEDS


def people_source(trial: Trial) -> str | None:
    """None without an arm, or where its ranker learns nothing from other households."""
    if not trial.arm or (ranker := trial.design.arm(trial.arm).ranker) not in NEEDS:
        return None
    return "learnt" if ranker in _learnt(trial.people_id) else "fallback"


COLUMNS = [
    Column(
        "people_source",
        "Whether the arm's ranker had learnt from other households",
        lambda case: people_source(case.trial),
        "learnt; fallback = too few households could teach it; empty if it does not learn",
    ),
    Column(
        "people_version",
        "The version of what the study had learnt from other households",
        lambda case: case.trial.people_id,
    ),
]


def people_notes(study: Study) -> list[str]:
    """For each ranker that learns: how many households got it learnt, and how many did not."""
    if "people" not in study.design.parts:
        return []
    first = (Participant.study_id == study.id, Trial.arm.is_not(None), Trial.round == 1)
    given = select(Trial.arm, Trial.people_id, func.count()).join(Trial.participant).where(*first)
    by_ranker = {arm.ranker: Counter[int | None]() for arm in study.design.arms}
    for arm, version, lists in db.session.execute(given.group_by(Trial.arm, Trial.people_id)):
        by_ranker[study.design.arm(arm).ranker][version] += lists
    return [_note(study, ranker, got) for ranker, got in by_ranker.items() if ranker in NEEDS]


def _note(study: Study, ranker: str, lists: Counter[int | None]) -> str:
    if not lists:
        return f"Ranker {ranker}: no household has had it yet."
    need, total = NEEDS[ranker], lists.total()
    teachers = {version: _learnt(version).get(ranker, 0) for version in lists}
    learnt = sum(lists[version] for version in lists if teachers[version])
    sizes = sorted(set(teachers.values()) - {0})
    span = " to ".join(f"{size:,}" for size in dict.fromkeys(sizes[:1] + sizes[-1:]))
    source = f"{span} {'SIMULATED households' if study.simulated else 'households of this site'}"
    fell_back = f"fell back on {need.otherwise}, as fewer than {need.households} {need.who}"
    if learnt == total:
        return f"Ranker {ranker}: learnt from {source}."
    if not learnt:
        return f"Ranker {ranker}: not learnt. It {fell_back}."
    return (
        f"Ranker {ranker}: learnt for {learnt:,} of {total:,} lists, from {source}. "
        f"For the others it {fell_back}."
    )


def _learnt(version: int | None) -> dict[str, int]:
    """Each ranker that is learnt, with the households that taught it."""
    return _learnt_in(db.engine, version) if version else {}


@lru_cache(maxsize=4096)
def _learnt_in(_database: object, version: int) -> dict[str, int]:
    people = db.session.get_one(PeopleVersion, version).people
    return {name: count for name, count in people.households.items() if people.has_learnt(name)}
