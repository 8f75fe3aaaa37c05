"""The households that a study's rankers learn from, as a lesson for each ranker."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import chain

import numpy as np
from sqlalchemy import ColumnElement, func, select

from rasch.model import Floats
from webshop.designs.questionnaires import LikertScale
from webshop.models.database import db
from webshop.models.participants import Participant, Trial
from webshop.models.records import Judgement, Response
from webshop.models.studies import Study, all_studies, materials
from webshop.recommenders.learned.segments import TRAITS
from webshop.recommenders.listing import MOOD, Asked
from webshop.recommenders.taste import MIDDLE_RATING
from webshop.recommenders.teaching import Lesson, with_fallbacks
from webshop.studies.site_evidence import (
    YES,
    Found,
    Sign,
    Signs,
    Teacher,
    from_answers,
    from_intakes,
    from_marks,
    from_views,
    households_in,
    rows_of,
    signs_of,
    teachers,
)


def lessons_for(study: Study, scale_id: int | None = None) -> dict[str, Lesson]:
    """Call inside one snapshot."""
    return _lessons(study, scale_id or study.current_scale_id(), with_passed_over=True)


def households_that_teach(study: Study, scale_id: int) -> dict[str, int]:
    """For each ranker. What they passed over is most of the rows, and changes no count."""
    lessons = _lessons(study, scale_id, with_passed_over=False)
    return {ranker: lesson.households for ranker, lesson in lessons.items()}


def _lessons(study: Study, scale_id: int, *, with_passed_over: bool) -> dict[str, Lesson]:
    lessons = {}
    households: dict[tuple[int, ...], _Households] = {}
    for ranker in _rankers(study):
        sources = _sources(study, ranker)
        key = tuple(each.id for each in sources)
        if key not in households:
            households[key] = _Households(study, sources, scale_id, with_passed_over)
        lessons[ranker] = households[key].lesson(ranker)
    return lessons


def evidence_digest(study: Study) -> str:
    """Quick. It changes when a household that teaches moves on, is excluded or withdraws."""
    sources = {each.id: each for ranker in _rankers(study) for each in _sources(study, ranker)}
    totals = select(func.count(), func.sum(Trial.id), func.sum(Trial.steps_done))
    teaching = (Trial.round == 1, _included(study, list(sources.values())))
    found = db.session.execute(totals.join(Trial.participant).where(*teaching)).one()
    numbers = [study.current_scale_id(), *(int(each or 0) for each in found)]
    return sha256(f"{numbers} {_rankers(study)}".encode()).hexdigest()[:16]


def _rankers(study: Study) -> list[str]:
    return with_fallbacks(arm.ranker for arm in study.design.arms)


def _sources(study: Study, ranker: str) -> list[Study]:
    """The studies that collect what it needs. Previews are in none."""
    studies = [study] if study.simulation_json else [s for s in all_studies() if not s.simulated]
    if ranker == "answer-neighbours":
        return [each for each in studies if not each.design.questions.adaptive]
    if ranker == "personality-neighbours":
        return [s for s in studies if any(_its_own(s, trait) for trait in study.design.traits)]
    return [s for s in studies if ("mood" if ranker == "mood" else "browse") in s.design.kinds]


def _included(study: Study, sources: list[Study]) -> ColumnElement[bool]:
    among = Participant.study_id.in_([each.id for each in sources])
    if study.simulation_json:
        return among & Participant.simulated & ~Participant.is_excluded(study.design)
    return among & Participant.teaches_the_scale(sources)


def _its_own(source: Study, trait: LikertScale) -> LikertScale | None:
    """Under the same name, other statements would be another trait."""
    same = (trait.name, trait.statements)
    return next((s for s in source.design.traits if (s.name, s.statements) == same), None)


class _Households:
    """Tables with a row for each, read when they are first needed."""

    def __init__(
        self, study: Study, sources: list[Study], scale_id: int, with_passed_over: bool
    ) -> None:
        self.with_passed_over = with_passed_over
        self.wanted, self.sources = study.design.traits, sources
        self.catalogue = materials(scale_id).catalogue
        self.trials = teachers(self.catalogue, _included(study, sources))

    def lesson(self, ranker: str) -> Lesson:
        match ranker:
            case "most-opened" | "bpr":
                return Lesson(self.opened, self._blank(0))
            case "segment-popular":
                return Lesson(self.opened, _whole_rows(self.traits[:, :TRAITS]))
            case "hybrid":
                return Lesson(self.opened, _whole_rows(self.traits))
            case "personality-neighbours":
                return Lesson(self.liked, _whole_rows(self.traits))
            case "answer-neighbours":
                return Lesson(self.liked, _yes_or_no(self._signs(from_answers(self.trials))))
        return Lesson(self.liked, self.moods)

    @cached_property
    def opened(self) -> Floats:
        return _yes_or_no(self._browsing)

    @cached_property
    def liked(self) -> Floats:
        """What a household does already says nothing of whether it would pick it."""
        trials = self.trials
        marked = (each for each in from_marks(trials) if each[2] != Sign.DOES_IT)
        viewed = from_views(trials) if self.with_passed_over else ()
        said = self._signs(chain(from_intakes(trials), self._felt(), marked, viewed))
        return _yes_or_no(np.maximum(self._browsing, said))

    @cached_property
    def traits(self) -> Floats:
        own = {s.id: [_its_own(s, trait) for trait in self.wanted] for s in self.sources}
        items = {item for trait in self.wanted for item in trait.items}
        asked = select(Response.trial_id, Response.item, Response.value)
        given: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
        for trial, item, value in rows_of(self.trials, asked.where(Response.item.in_(items))):
            given[trial.row, trial.study][item] = value
        levels = self._blank(len(self.wanted))
        for (row, source), responses in sorted(given.items()):
            for column, scale in enumerate(own[source]):
                if scale and (level := scale.level(responses)) is not None:
                    levels[row, column] = level
        return levels

    @cached_property
    def moods(self) -> Floats:
        felt = self._blank(len(MOOD))
        for trial, subject, value in self._said(Asked.MOOD):
            felt[trial.row, MOOD.index(subject)] = (value - 3) / 2
        return felt

    @cached_property
    def _browsing(self) -> Signs:
        """Two rows a household are much quicker to read than one a measure."""
        alike = Judgement.trial_id, Judgement.value
        joined = select(alike[0], func.aggregate_strings(Judgement.subject, " "), alike[1])
        if not self.with_passed_over:
            joined = joined.where(Judgement.value != 0)
        found = rows_of(self.trials, joined.filter_by(asked=Asked.READ).group_by(*alike))
        sign = {True: Sign.PICKED, False: Sign.PASSED_OVER}
        return self._signs(
            (trial, each, sign[bool(read)]) for trial, ids, read in found for each in ids.split()
        )

    def _felt(self) -> Found:
        for asked, neutral in ((Asked.LIKES, 0.5), (Asked.VALENCE, MIDDLE_RATING)):
            for trial, measure, value in self._said(asked):
                if value != neutral:
                    yield trial, measure, Sign.RATED_HIGH if value > neutral else Sign.RATED_LOW

    def _said(self, asked: Asked) -> Iterator[tuple[Teacher, str, int]]:
        said = select(Judgement.trial_id, Judgement.subject, Judgement.value)
        return rows_of(self.trials, said.filter_by(asked=asked).where(Judgement.value.is_not(None)))

    def _signs(self, found: Found) -> Signs:
        return signs_of(found, self.trials, self.catalogue)

    def _blank(self, columns: int) -> Floats:
        return np.full((households_in(self.trials), columns), np.nan)


def _yes_or_no(signs: Signs) -> Floats:
    return np.where(signs > 0, np.isin(signs, YES), np.nan)


def _whole_rows(traits: Floats) -> Floats:
    return np.where(np.isnan(traits).any(axis=1, keepdims=True), np.nan, traits)
