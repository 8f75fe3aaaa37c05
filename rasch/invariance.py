"""Whether items are equally difficult for different people. Both tests use conditional ML."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rasch.calibration import calibrate
from rasch.model import Floats
from rasch.responses import Responses, as_responses, spread
from rasch.scale import Scale

ALPHA = 0.05


@dataclass(frozen=True)
class Andersen:
    statistic: float
    df: int
    p: float
    left_out: dict[str, str]  # items that some group cannot estimate


@dataclass(frozen=True, eq=False)
class DifferentialFunctioning:
    groups: tuple[Any, Any]
    difference: Floats  # positive where an item is harder for the second group
    se: Floats
    p: Floats  # Holm-adjusted
    differing: tuple[str, ...]
    left_out: dict[str, str]


def andersen(responses: Any, split: Any = "median") -> Andersen:
    """Andersen's (1973) likelihood-ratio test.

    `split` is a label for each person, or "median" or "mean": of the share of yeses, with those
    at the value in the lower group.
    """
    from scipy.special import chdtrc

    data = as_responses(responses)
    if isinstance(split, str):
        if split not in ("median", "mean"):
            raise ValueError(f"split must be 'median', 'mean' or labels, not {split!r}")
        data = data.of_people(data.answered > 0)
        share = data.score / data.answered
        cut = np.median(share) if split == "median" else share.mean()
        split = np.where(share <= cut + 1e-12, "low", "high")
    labels, scales, left_out = _by_group(data, split)
    parts = [scale.responses for scale in scales]
    everyone = Responses(
        parts[0].items, np.vstack([p.asked for p in parts]), np.vstack([p.yes for p in parts])
    )
    gain = sum(s.log_likelihood for s in scales) - calibrate(everyone, "cml").log_likelihood
    statistic, df = max(2 * gain, 0), (len(labels) - 1) * (len(everyone.items) - 1)
    return Andersen(statistic, df, float(chdtrc(df, statistic)), left_out)


def dif(responses: Any, group: Any) -> DifferentialFunctioning:
    """A Wald test for each item between two groups.

    The groups' scales are aligned on the items that do not differ, found by dropping the worst
    one at a time. Aligned on all items, one item that differs would shift all the others.
    """
    from scipy.special import ndtr

    data = as_responses(responses)
    labels, scales, left_out = _by_group(data, group)
    if len(labels) != 2:
        raise ValueError(f"dif compares two groups, not {len(labels)}")
    raw, covariance = scales[1].difficulty - scales[0].difficulty, sum(s.covariance for s in scales)
    count = len(raw)
    anchor = np.ones(count, bool)
    while True:
        weights = anchor / anchor.sum()
        difference, with_anchor = raw - weights @ raw, covariance @ weights
        se = np.sqrt(np.diag(covariance) - 2 * with_anchor + weights @ with_anchor)
        z = np.abs(difference / se)
        p = _holm(2 * ndtr(-z))
        worst = np.argmax(z * anchor)
        if p[worst] >= ALPHA or anchor.sum() <= max(2, count / 2):
            break
        anchor[worst] = False
    tested = np.array([item not in left_out for item in data.items])
    return DifferentialFunctioning(
        (labels[0], labels[1]),
        spread(difference, tested),
        spread(se, tested),
        spread(p, tested),
        tuple(item for item, value in zip(scales[0].items, p, strict=True) if value < ALPHA),
        left_out,
    )


def _by_group(data: Responses, group: Any) -> tuple[list[Any], list[Scale], dict[str, str]]:
    """A scale for each label, on the items that all can estimate. The unlabelled are left out."""
    values = np.array([None if str(each) in ("nan", "<NA>") else each for each in group], object)
    if values.shape != (len(data),):
        raise ValueError(f"there are {len(values)} group labels for {len(data)} people")
    labels = sorted(set(values) - {None}, key=lambda label: (isinstance(label, str), label))
    if not 2 <= len(labels) <= 50:
        raise ValueError(f"the split must give 2 to 50 groups, not {len(labels)}")
    left_out: dict[str, str] = {}
    while (keep := np.array([item not in left_out for item in data.items])).sum() >= 2:
        kept = data.of_items(keep)
        scales = [calibrate(kept.of_people(values == label), "cml") for label in labels]
        if not any(scale.flags for scale in scales):
            return labels, scales, left_out
        for label, scale in zip(labels, scales, strict=True):
            left_out |= {item: f"in group {label}, {why}" for item, why in scale.flags.items()}
    raise ValueError("fewer than two items can be estimated in every group")


def _holm(p: Floats) -> Floats:
    order, adjusted = np.argsort(p), np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
