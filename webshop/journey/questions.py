"""Which questions a household is asked."""

from math import nan, sqrt

import numpy as np

import rasch
from webshop.journey.draws import Purpose, generator
from webshop.models.participants import Trial
from webshop.models.plans import Answers, skipped_measures
from webshop.recommenders.prospects import worth


def draw_questions(trial: Trial) -> list[str]:
    """All of them, or the first of an adaptive run."""
    step = trial.design.questions
    if step.adaptive:
        return next_question(trial, [], {})
    measures = _askable(trial, {})
    if not measures:
        return []
    difficulty = [trial.scale.difficulty[measure] for measure in measures]
    rng = generator(trial.participant.study, Purpose.QUESTIONS, trial.participant.number)
    return [measures[n] for n in rasch.stratified(difficulty, min(step.count, len(measures)), rng)]


def next_question(trial: Trial, asked: list[str], given: Answers) -> list[str]:
    """One more, or none when there are enough or none is left."""
    if len(asked) >= trial.design.questions.count:
        return []
    scale, participant, home = trial.scale, trial.participant, trial.home
    measures = list(dict.fromkeys([*asked, *_askable(trial, given)]))
    # Of questions that tell as much about the household, the advice gains most from the large ones.
    weight = [sqrt(1 + worth(trial.catalogue.by_id[m], home)[0]) for m in measures]
    difficulty = np.array([scale.difficulty[measure] for measure in measures])
    rule = rasch.Adaptive(difficulty, scale.ability_sd, scale.ability_mean, np.array(weight))
    so_far = {n: nan if (a := given.get(m)) is None else float(a) for n, m in enumerate(asked)}
    rng = generator(participant.study, Purpose.NEXT_QUESTION, participant.number, len(asked))
    index = rule.next_item(so_far, rng)
    return [] if index is None else [measures[index]]


def _askable(trial: Trial, given: Answers) -> list[str]:
    skipped, by_id = skipped_measures(trial, given), trial.catalogue.by_id
    measures, home = [m for m in trial.scale.difficulty if m not in skipped], trial.home
    if home.answers:  # nor what the home has told us, or what would not change the advice
        return [
            m for m in measures if by_id[m].settled_by_home == "no" and worth(by_id[m], home)[0]
        ]
    return measures
