"""Recommenders that learn from people x items of 1, 0 and NaN, where NaN is unasked and not "no".

Fitting may load SciPy or implicit. Scoring needs only NumPy and the model's fields.
"""

from webshop.recommenders.learned import (
    als,
    bpr,
    factors,
    neighbours,
    popular,
    rasch_model,
    segments,
)
from webshop.recommenders.learned.learner import Learner, PersonLearner, PersonModel

LEARNERS: dict[str, Learner] = {
    "popular": popular.LEARNER,
    "rasch": rasch_model.LEARNER,
    "als": als.LEARNER,
    "factors": factors.LEARNER,
}
# Compared where a table has traits.
PERSON_LEARNERS: dict[str, PersonLearner[PersonModel]] = {
    "segments": segments.LEARNER,
    "bpr": bpr.PLAIN,
    "hybrid": bpr.HYBRID,
    "personality-neighbours": neighbours.BY_TRAITS,
    "answer-neighbours": neighbours.BY_ANSWERS,
}
