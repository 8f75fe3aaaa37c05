"""What other measures would mean for the scale and the studies, in sentences."""

from collections.abc import Iterator

from webshop.catalogue import Catalogue
from webshop.catalogue.carrying import can_carry, moved, reworded
from webshop.catalogue.changes import listed
from webshop.models.studies import ScaleVersion, all_studies
from webshop.studies.versions import STARTING, base_scale


def for_scale(latest: ScaleVersion, old: Catalogue, new: Catalogue) -> Iterator[str]:
    imported = base_scale(latest.catalogue_id).origin != STARTING
    name = f"The {'learnt' if latest.base_id else 'imported'} scale (version {latest.id})"
    if latest.origin == STARTING:
        yield "The scale will be the new measures' starting difficulties."
    elif not can_carry(old, new, imported=imported):
        yield (
            f"{name} will give way to the starting difficulties, because those of the added "
            "measures may count from another zero. "
            + ("Import a scale that covers them all, or recalibrate" if imported else "Recalibrate")
            + " to learn again from the answers so far."
        )
    else:
        yield f"{name} is kept for the measures that remain."
        if new.by_id.keys() - old.by_id.keys():
            yield "Added measures join it at their starting difficulties, so it is provisional."
        if edited := moved(old, new):
            until = "while the scale rests on an import" if imported else "until you recalibrate"
            yield f"A changed difficulty has no effect {until}: {listed(edited)}."
    if questions := reworded(old, new):
        yield f"Answers so far will not count for a reworded question: {listed(questions)}."


def for_studies(new: Catalogue) -> Iterator[str]:
    studies = [study for study in all_studies() if study.opened_at and not study.closed_at]
    if following := [study.name for study in studies if study.design.follows_latest_scale]:
        yield (
            "These open studies follow the latest, so their new households and new rounds get "
            f"these measures: {listed(following)}. Plans that were already made stay as they are."
        )
    if pinned := [study.name for study in studies if study.name not in following]:
        yield f"These open studies keep the measures that they opened with: {listed(pinned)}."
    count = len(new.measures)
    if longer := [study.name for study in studies if study.design.questions.count > count]:
        yield (
            f"A new study can ask at most {count} question(s), which is fewer than in: "
            f"{listed(longer)}."
        )
