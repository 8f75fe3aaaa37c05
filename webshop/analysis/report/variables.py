"""The names that a design's structural model can use."""

from itertools import combinations, product

from webshop.analysis.report.terms import factors_of
from webshop.designs.schema import Design


def dummies(design: Design) -> dict[str, list[str]]:
    """Each 0/1 variable, with the arms in which it is 1."""
    levels: dict[str, dict[str, list[str]]] = {}
    for arm in design.arms:
        for factor, level in arm.factors.items():
            levels.setdefault(factor, {}).setdefault(level, []).append(arm.name)
    every = [level for each in levels.values() for level in each]
    named = {
        factor: {
            # `high` of two factors, or `20`, would not do as a name.
            _name(
                level if level[0].isalpha() and every.count(level) == 1 else f"{factor}_{level}"
            ): arms
            for level, arms in each.items()
        }
        for factor, each in levels.items()
    }
    found = {name: arms for each in named.values() for name, arms in each.items()}
    crossed = [named[factor] for factor in factors_of(design) if factor in named]
    for first, second in combinations(crossed, 2):
        for one, other in product(first, second):
            found[f"{one}_x_{other}"] = [arm for arm in first[one] if arm in second[other]]
    by_arm = {
        _name(arm.name if arm.name[0].isalpha() else f"arm_{arm.name}"): [arm.name]
        for arm in design.arms
    }
    return found | {name: arms for name, arms in by_arm.items() if name not in found}


def reversed_items(design: Design) -> dict[str, int]:
    """Each with the number that it is taken from, to turn it round."""
    return {
        item: scale.points + 1
        for scale in design.scales
        for item, statement in scale.items.items()
        if statement.reversed
    }


def measurement_model(design: Design) -> str:
    scales = (scale for scale in design.scales if len(scale.items) > 1)
    return "\n".join(f"{scale.name} =~ {' + '.join(scale.items)}" for scale in scales)


def _name(slug: str) -> str:
    return slug.replace("-", "_")
