"""The structural part of a model, drawn as a path diagram in SVG."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from webshop.analysis.report.path_diagram_layout import Box, Link, Point, arrange

INK, ACCENT, WASH, GREY = "#20302b", "#14604b", "#e2f1e8", "#66706c"
LINE, HEAD, MARGIN = 17, 10, 12
# Upper bounds on the widths of Arial's letters, in ems: an image cannot measure its own text.
EMS = {" .,:;!fijltI": 0.28, "*-()r": 0.39, "0123456789abcdeghknopqsuvxyz_=+\u2212\u00d7": 0.59}


@dataclass(frozen=True)
class Node:
    name: str
    label: str
    latent: bool
    note: str = ""


@dataclass(frozen=True)
class Path:
    source: str
    target: str
    label: str
    clear: bool
    two_way: bool = False


def path_diagram(nodes: Sequence[Node], paths: Sequence[Path], footnote: str = "") -> str:
    """A standalone SVG document. Every path must join the names of two of the nodes."""
    boxes = {node.name: _box(node) for node in nodes}
    if len(boxes) < len(nodes):
        raise ValueError("Two nodes of the diagram have the same name.")
    if unknown := {name for path in paths for name in (path.source, path.target)} - set(boxes):
        raise ValueError(f"The diagram has no node named {', '.join(sorted(unknown))}.")
    links = [
        Link(boxes[p.source], boxes[p.target], Box(_width(p.label) + 6, 18), p.two_way)
        for p in paths
    ]
    lines = arrange(list(boxes.values()), links) if nodes else {}
    points = [point for line in lines.values() for point in line]
    for box in (*boxes.values(), *(link.label for link in links)):
        points += [Point(box.x, box.y) + Point(box.width, box.height) / k for k in (-2, 2)]
    xs, ys = [round(p.real) for p in points] or [0], [round(p.imag) for p in points] or [0]
    left, top = min(xs) - MARGIN, min(ys) - MARGIN
    size = (max(xs) + MARGIN - left, max(ys) + MARGIN - top + LINE * bool(footnote))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {size[0]} {size[1]}" '
        f'width="{size[0]}px" height="{size[1]}px" font-size="14" text-anchor="middle" '
        'font-family="Arial, Helvetica, Liberation Sans, sans-serif">',
        f'<rect x="{left}" y="{top}" width="{size[0]}" height="{size[1]}" fill="#fff"/>',
        *(_arrow(path, lines[link]) for path, link in zip(paths, links, strict=True)),
        *(_node(node, boxes[node.name]) for node in nodes),
        *(_label(path, link.label) for path, link in zip(paths, links, strict=True) if path.label),
    ]
    if footnote:
        parts.append(_text(footnote, left + size[0] / 2, max(ys) + LINE, 12))
    return "\n".join([*parts, "</svg>"])


def _width(text: str, size: int = 14) -> float:
    return size * sum(next((em for some, em in EMS.items() if c in some), 1.02) for c in text)


def _lines(node: Node) -> list[tuple[str, int]]:
    """A node's lines of text, each with its font size."""
    label = textwrap.wrap(node.label, 14 if len(node.label) < 36 else 20)
    return [(line, 14) for line in label] + [(line, 12) for line in textwrap.wrap(node.note, 22)]


def _box(node: Node) -> Box:
    lines = _lines(node)
    width, height = max([64, *(_width(*line) for line in lines)]), LINE * max(len(lines), 2)
    if node.latent:
        return Box(width * 1.35 + 20, height * 1.35 + 12, oval=True)
    return Box(width + 24, height + 18)


def _text(text: str, x: float, y: float, size: int = 14, fill: str = INK) -> str:
    # XML has no escape for control characters.
    text = escape(re.sub(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text))
    return f'<text x="{x:.1f}" y="{y + 5:.1f}" font-size="{size}" fill="{fill}">{text}</text>'


def _shape(box: Box, paint: str) -> str:
    x, y, w, h = box.x, box.y, box.width, box.height
    if box.oval:
        return f'<ellipse cx="{x:.1f}" cy="{y:.1f}" rx="{w / 2:.1f}" ry="{h / 2:.1f}" {paint}/>'
    return f'<rect x="{x - w / 2:.1f}" y="{y - h / 2:.1f}" width="{w:.1f}" height="{h}" {paint}/>'


def _node(node: Node, box: Box) -> str:
    fill, stroke = (WASH, ACCENT) if node.latent else ("#fff", INK)
    lines = _lines(node)
    top = box.y - LINE * (len(lines) - 1) / 2
    return _shape(box, f'fill="{fill}" stroke="{stroke}" stroke-width="1.4"') + "".join(
        _text(line, box.x, top + LINE * i, size) for i, (line, size) in enumerate(lines)
    )


def _label(path: Path, box: Box) -> str:
    colour = INK if path.clear else GREY
    return _shape(box, 'fill="#fff"') + _text(path.label, box.x, box.y, fill=colour)


def _points(points: Sequence[Point]) -> str:
    return " ".join(text for text, _ in groupby(f"{p.real:.1f},{p.imag:.1f}" for p in points))


def _arrow(path: Path, line: list[Point]) -> str:
    colour, dashes, heads = INK if path.clear else GREY, "none" if path.clear else "5 4", ""
    for _ in range(1 + path.two_way):
        tip = line[-1]
        while abs(line[-1] - tip) < HEAD:  # the line stops at its head, which keeps the tip sharp
            line = line[:-1]
        back = (line[-1] - tip) / abs(line[-1] - tip) * HEAD
        corners = [tip, tip + back * (1 + 0.38j), tip + back * (1 - 0.38j)]
        heads += f'<polygon points="{_points(corners)}" fill="{colour}"/>'
        line = [*line, tip + back * 0.9][::-1]
    return (
        f'<polyline points="{_points(line)}" fill="none" stroke="{colour}" '
        f'stroke-width="{1.5 if path.clear else 1.2}" stroke-dasharray="{dashes}"/>{heads}'
    )
