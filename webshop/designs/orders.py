"""What there is to assign: each arm as often as its weight, or each order of the arms."""

from math import gcd

from webshop.designs.schema import Design


def block(design: Design) -> list[list[str]]:
    """One block's worth of assignments. Each is the arms that one household gets, in turn."""
    names = [arm.name for arm in design.arms]
    if design.assignment.within_subjects:
        return [[names[n] for n in row] for row in williams_square(len(names))]
    common = gcd(*(arm.weight for arm in design.arms))
    return [[arm.name] for arm in design.arms for _ in range(arm.weight // common)]


def williams_square(size: int) -> list[list[int]]:
    """Each arm is equally often in each position, and right after each other (Williams 1949)."""
    first = [(n + 1) // 2 if n % 2 else -(n // 2) % size for n in range(size)]
    rows = [[(arm + shift) % size for arm in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 else rows
