"""Random draws that can be repeated from a study's seed."""

from enum import IntEnum

import numpy as np

from webshop.models.studies import Study


class Purpose(IntEnum):
    QUESTIONS = 1
    ARMS = 2
    NEXT_QUESTION = 3
    RANDOM_ARM = 4


def generator(study: Study, purpose: Purpose, *numbers: int) -> np.random.Generator:
    return np.random.default_rng([study.seed, purpose, *numbers])
