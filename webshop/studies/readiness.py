"""Whether a study's rankers have enough households to learn from, and what would give them that."""

from dataclasses import dataclass

from webshop.models.people import current_people
from webshop.models.studies import Study
from webshop.recommenders.people import NEEDS
from webshop.studies.people_evidence import households_that_teach
from webshop.studies.versions import newest_scale


@dataclass(frozen=True)
class Readiness:
    ranker: str
    households: int  # that can teach it

    @property
    def is_enough(self) -> bool:
        return self.households >= NEEDS[self.ranker].households

    @property
    def words(self) -> str:
        need = NEEDS[self.ranker]
        count = (
            f"It needs {need.households} households that {need.who}, and has {self.households:,}."
        )
        if self.is_enough:
            return f"Enough data. {count}"
        designs = " or ".join(f"'{name}'" for name in need.designs)
        return (
            f"Too little data, so it falls back on {need.otherwise}. {count} "
            f"The design {designs} collects that."
        )


def readiness(study: Study) -> list[Readiness]:
    """As a new household would find it. For a draft, as if it opened now."""
    if "people" not in study.design.parts:
        return []
    if study.state == "draft":
        counts = households_that_teach(study, newest_scale().id)
    else:
        version = current_people(study)
        counts = version.people.households if version else {}
    rankers = dict.fromkeys(arm.ranker for arm in study.design.arms if arm.ranker in NEEDS)
    return [Readiness(ranker, counts.get(ranker, 0)) for ranker in rankers]


def when_it_learns(study: Study) -> str:
    if study.simulated:
        return "These are SIMULATED households. What they taught goes when they do."
    if study.design.follows_latest_scale:
        return (
            "While it runs, it learns from its own households too, about once an hour, so you can "
            "just open it. But arms that fall back can give the same lists, which hides an effect: "
            + (
                "recruit enough before the first households come back."
                if study.design.come_back
                else "run a copy as a pilot first, or leave out the rows with 'fallback' later."
            )
        )
    if study.opened_at:
        return "Once this study has given out a list, it keeps these models."
    return "Opening the study trains these models, and freezes them."
