"""Recommenders that learn from people x items of 1, 0 and NaN, where NaN is unasked and not "no".

Fitting may load SciPy or implicit. Scoring needs only NumPy and the model's fields.
"""

from webshop.recommenders.learned import als, factors, popular, rasch_model
from webshop.recommenders.learned.learner import Learner

LEARNERS: dict[str, Learner] = {
    "popular": popular.LEARNER,
    "rasch": rasch_model.LEARNER,
    "als": als.LEARNER,
    "factors": factors.LEARNER,
}
