"""What a scale must pass when no one is there to look at it. See docs/reference/calibration.md."""

import numpy as np

from rasch.model import Floats
from webshop.catalogue.scale import Scale
from webshop.studies.fitting import Refused, Screened

MOST_DOUBT = 0.4
SD_RATIOS = (0.5, 2.5)  # to the base's
FURTHEST_MEAN = 1.5  # logits from the base's
LEAST_CORRELATION = 0.7
LARGEST_JUMP = 2.5  # root mean square, in standard errors
# Populations drift, so even a version with tiny errors must be able to move.
DRIFT = 0.2


def check(learnt: Screened, base: Scale, present: Scale) -> None:
    """Raises Refused, with the first reason."""
    new = learnt.scale
    if learnt.doubt > MOST_DOUBT:
        raise Refused(f"about {learnt.doubt:.0%} of the households kept would still be careless")
    if not SD_RATIOS[0] <= new.ability_sd / base.ability_sd <= SD_RATIOS[1]:
        raise Refused(f"the SD of ability would be {new.ability_sd:.2f}")
    if abs(new.ability_mean - base.ability_mean) > FURTHEST_MEAN:
        raise Refused(f"mean ability would be {new.ability_mean:.2f}")
    correlation = np.corrcoef(_values(new.difficulty), _values(base.difficulty))[0, 1]
    if correlation < LEAST_CORRELATION:
        raise Refused(f"the difficulties would correlate only {correlation:.2f} with the base's")
    # A jump back towards the base undoes a version that was dragged.
    jump = _distance(new, present)
    if jump > LARGEST_JUMP and _distance(new, base) > _distance(present, base):
        raise Refused(f"the difficulties would jump by {jump:.1f} standard errors")


def _distance(new: Scale, old: Scale) -> float:
    moved = _values(new.difficulty) - _values(old.difficulty)
    return float(np.sqrt(np.mean(moved**2 / (_values(old.se) ** 2 + DRIFT**2))))


def _values(by_measure: dict[str, float]) -> Floats:
    return np.array([by_measure[measure] for measure in sorted(by_measure)])
