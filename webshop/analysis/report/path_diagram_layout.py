"""Where the boxes and arrows of a path diagram go: Sugiyama's layered method, top to bottom.

Nodes stand in the even rows and labels in the odd ones. An arrow has a slot in each row it passes.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from itertools import accumulate, combinations, pairwise
from math import hypot
from random import Random
from statistics import fmean

Point = complex  # x + yj, with y downward
GAP, RISE, LANE, ROW_NODES = 34, 40, 28, 5


@dataclass(eq=False)
class Box:
    width: float = 0
    height: float = 0
    oval: bool = False
    row: int = 0
    x: float = 0
    y: float = 0

    def touches(self, line: list[Point], margin: float = 5) -> bool:
        w, h = self.width / 2 + margin, self.height / 2 + margin
        level = [p for p in line if abs(p.imag - self.y) < h]
        near = (((p.real - self.x) / w, (p.imag - self.y) / h) for p in level)
        return any((hypot(x, y) if self.oval else abs(x)) < 1 for x, y in near)


@dataclass(eq=False)
class Link:
    source: Box
    target: Box
    label: Box
    two_way: bool


def arrange(nodes: Sequence[Box], links: Sequence[Link]) -> dict[Link, list[Point]]:
    """Move the nodes and labels to their places, and give each link's line from its source."""
    _layer(nodes, links)
    arcs = [link for link in links if link.source.row == link.target.row]
    chains = {link: _chain(link) for link in links if link not in arcs}
    boxes = [*nodes, *(box for chain in chains.values() for box in chain[1:-1])]
    rows = [[b for b in boxes if b.row == r] for r in range(max(b.row for b in boxes) + 1)]
    steps = [step for chain in chains.values() for step in pairwise(chain)]
    _spread(rows, steps)
    ports = _ports(chains, arcs)
    _stack(rows, arcs, ports)
    lines = {link: _arc(link, ports) for link in arcs}
    solid = [*nodes, *(link.label for link in links)]
    for link, chain in chains.items():
        first, last = _rim(chain[0], ports[link, 0], 1), _rim(chain[-1], ports[link, -1], -1)
        margins = {box: -0.2 if box in chain else 5 for box in solid if box is not link.label}
        for line in _routes(first, chain, last, rows):
            if not any(box.touches(line, margin) for box, margin in margins.items()):
                break
        lines[link] = line if chain[0] is link.source else line[::-1]
    for arc in arcs:
        _slide(arc.label, lines[arc], [p for link in chains for p in lines[link]])
    return lines


def _layer(nodes: Sequence[Box], links: Sequence[Link]) -> None:
    """Put effects below their causes, except along an arrow that would close a cycle."""
    above: dict[Box, list[Box]] = {node: [] for node in nodes}
    for link in links:
        causes = [link.source]
        for cause in causes:
            causes += [box for box in dict.fromkeys(above[cause]) if box not in causes]
        if not link.two_way and link.target not in causes:
            above[link.target].append(link.source)
    taken: list[int] = []
    for node in TopologicalSorter(above).static_order():
        node.row = max((cause.row + 2 for cause in above[node]), default=0)
        while taken.count(node.row) >= ROW_NODES:
            node.row += 2
        taken.append(node.row)


def _chain(link: Link) -> list[Box]:
    top, bottom = sorted((link.source, link.target), key=lambda box: box.row)
    slots = [Box(row=row) for row in range(top.row + 1, bottom.row)]
    middle = len(slots) // 4 * 2
    link.label.row, slots[middle] = slots[middle].row, link.label
    return [top, *slots, bottom]


def _spread(rows: list[list[Box]], steps: list[tuple[Box, Box]]) -> None:
    """Order each row for few crossings, then draw every box towards those it is joined to."""
    joined = defaultdict(list)
    for top, bottom in steps:
        joined[top].append(bottom)
        joined[bottom].append(top)
    rivals = [(s, t) for s, t in combinations(steps, 2) if s[0].row == t[0].row]
    random, tries = Random(0), []
    for _ in range(30):
        for side in (0, -1, 1, -1, 1, -1):
            for row in rows[:: -side or 1]:
                pull = {b: [o.x for o in joined[b] if o.row == b.row + side] for b in row}
                row.sort(key=lambda b: fmean(pull[b] or [b.x]) if side else 0)
                for place, box in enumerate(row):
                    box.x = place - len(row) / 2
            crossings = sum((a.x - c.x) * (b.x - d.x) < 0 for (a, b), (c, d) in rivals)
            tries.append((crossings, [row[:] for row in rows]))
        for row in rows:
            random.shuffle(row)
    rows[:] = min(tries, key=lambda found: found[0])[1]
    for row in (rows + rows[::-1]) * 40:
        _settle(row, joined)


def _settle(row: list[Box], joined: dict[Box, list[Box]]) -> None:
    """The least-squares places that keep a row apart, by pooling adjacent violators."""
    gap = GAP if len(row) < 7 else GAP * 2 / 3
    offsets = accumulate(((a.width + b.width) / 2 + gap for a, b in pairwise(row)), initial=0.0)
    pools: list[tuple[dict[Box, float], list[float]]] = []
    for box, offset in zip(row, offsets, strict=False):
        members, wishes = {box: offset}, [other.x - offset for other in joined[box]]
        while pools and not (wishes and pools[-1][1] and fmean(pools[-1][1]) < fmean(wishes)):
            before, wished = pools.pop()
            members, wishes = before | members, wished + wishes
        pools.append((members, wishes))
    for members, wishes in pools:
        for box, offset in members.items():
            box.x = offset + fmean(wishes or [-max(members.values()) / 2])


Ports = dict[tuple[Link, int], float]  # the x of a link's first (0) and last (-1) end


def _side(arc: Link) -> int:
    """Arcs rise from the top row, where nothing is in their way, and hang from the others."""
    return 1 if arc.source.row else -1


def _ports(chains: dict[Link, list[Box]], arcs: list[Link]) -> Ports:
    """Share each node's top and bottom among its arrows, in an order that keeps them apart."""
    ends = defaultdict(list)
    for link, chain in chains.items():
        ends[chain[0], 1].append(((0, chain[1].x), link, 0))
        ends[chain[-1], -1].append(((0, chain[-2].x), link, -1))
    for arc in arcs:
        for end, own, other in ((0, arc.source, arc.target), (-1, arc.target, arc.source)):
            leftward = other.x < own.x or (other is own and end == 0)
            ends[own, _side(arc)].append(((-1 if leftward else 1, -other.x), arc, end))
    ports = {}
    for (box, _), found in ends.items():
        step = min(40, 0.85 * box.width / len(found))
        for place, (_, link, end) in enumerate(sorted(found, key=lambda entry: entry[0])):
            ports[link, end] = box.x + (place - (len(found) - 1) / 2) * step
    return ports


def _stack(rows: list[list[Box]], arcs: list[Link], ports: Ports) -> None:
    """Give each row its height on the page, with lanes for its arcs, the shortest nearest."""
    y = 0.0
    for number, row in enumerate(rows):
        half = max((box.height for box in row), default=0) / 2
        for box in row:
            box.y = y + half
        used: list[tuple[int, float, float]] = []
        for arc in sorted(arcs, key=lambda arc: abs(ports[arc, 0] - ports[arc, -1])):
            if arc.source.row == number:
                x = arc.label.x = (ports[arc, 0] + ports[arc, -1]) / 2
                reach = max(abs(ports[arc, 0] - x), arc.label.width / 2 + 4)
                lane = 1 + max((n for n, at, r in used if abs(at - x) < r + reach), default=0)
                used.append((lane, x, reach))
                arc.label.y = y + half + _side(arc) * (half + 8 + lane * LANE)
        lanes = max((lane + 0.5 for lane, _, _ in used if number), default=0)
        y += 2 * half + lanes * LANE + RISE


def _rim(box: Box, x: float, side: int) -> Point:
    depth = (1 - (2 * (x - box.x) / box.width) ** 2) ** 0.5 if box.oval else 1
    return Point(x, box.y + side * depth * box.height / 2)


def _bezier(a: Point, b: Point, c: Point, d: Point) -> list[Point]:
    times = [(i / 24, 1 - i / 24) for i in range(25)]
    return [u**3 * a + 3 * u * t * (u * b + t * c) + t**3 * d for t, u in times]


def _arc(arc: Link, ports: Ports) -> list[Point]:
    turn, halves = Point(arc.label.x, arc.label.y), []
    for box, end in ((arc.source, 0), (arc.target, -1)):
        rim = _rim(box, ports[arc, end], _side(arc))
        corner = Point(rim.real, turn.imag)
        halves.append(_bezier(rim, (rim + 3 * corner) / 4, (turn + 2 * corner) / 3, turn))
    return halves[0] + halves[1][::-1]


def _slide(label: Box, arc: list[Point], others: list[Point]) -> None:
    """Move an arc's label along its lane, off any arrow that crosses there."""
    room = (abs((arc[0] - arc[-1]).real) - label.width) / 2
    for x in sorted(range(-int(room), int(room), 4), key=abs):
        moved = replace(label, x=label.x + x)
        if abs(x) < room * 0.6 and not moved.touches(others):
            label.x = moved.x
            return


def _curve(points: list[Point], upright: bool = False) -> list[Point]:
    """A natural cubic spline down through the points, or one that is vertical at each."""
    spans = [b - a for a, b in pairwise(points)]
    slopes = [0.0] * len(points)
    for i in list(range(len(points))) * (0 if upright else 12):
        sides = [(spans[min(i, j)], slopes[j]) for j in (i - 1, i + 1) if 0 <= j < len(points)]
        pulls = [(3 * span.real / span.imag - slope) / 2 for span, slope in sides]
        slopes[i] = fmean(pulls, [1 / span.imag for span, _ in sides])
    line = []
    for (a, leave), (b, enter) in pairwise(zip(points, slopes, strict=True)):
        reach = (b - a).imag / 3
        line += _bezier(a, a + Point(leave, 1) * reach, b - Point(enter, 1) * reach, b)
    return line


def _routes(
    first: Point, chain: list[Box], last: Point, rows: list[list[Box]]
) -> Iterator[list[Point]]:
    """Lines through the label, the calmest first. The last turns only between rows, so is safe."""
    slots = chain[1:-1]
    for count in range(3):
        for extra in combinations([box for box in slots if not box.width], count):
            through = [Point(box.x, box.y) for box in slots if box.width or box in extra]
            line = _curve([first, *through, last])
            if all(box.touches(line, GAP - 8) for box in slots):  # or it strays into a neighbour
                yield line
    centres = [first, *(Point(box.x, box.y) for box in slots), last]
    yield _curve(centres)
    yield _curve(centres, upright=True)
    edges = []
    for box, centre in zip(chain, centres, strict=True):
        half = max(other.height for other in rows[box.row]) / 2 + 2
        edges += [Point(centre.real, box.y + side * half) for side in (-1, 1)]
    yield _curve([first, *edges[1:-1], last], upright=True)
