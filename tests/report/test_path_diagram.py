"""The path diagram stays legible whatever the model, judged from the SVG alone."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webshop.analysis.report.path_diagram import Node, Path, path_diagram


@st.composite
def models(draw):
    names = [str(number) for number in range(draw(st.integers(1, 15)))]
    nodes = [
        Node(name, draw(st.text(max_size=60)), draw(st.booleans()), draw(st.text(max_size=9)))
        for name in names
    ]
    name, label = st.sampled_from(names), st.text(min_size=1, max_size=9)
    path = st.builds(Path, name, name, label, st.booleans(), st.booleans())
    return nodes, [draw(path) for _ in range(draw(st.integers(0, 30)))]


def drawn(nodes, paths):
    return ElementTree.fromstring(path_diagram(nodes, paths))


def extent(shape):
    """The centre and half sizes of an ellipse or rectangle."""
    if shape.tag.endswith("ellipse"):
        return [float(shape.get(key)) for key in ("cx", "cy", "rx", "ry")]
    x, y, width, height = (float(shape.get(key)) for key in ("x", "y", "width", "height"))
    return [x + width / 2, y + height / 2, width / 2, height / 2]


def points(shape):
    return [tuple(map(float, pair.split(","))) for pair in shape.get("points").split()]


@settings(max_examples=25)
@given(models())
def test_nothing_overlaps_or_leaves_the_picture(model):
    nodes, paths = model
    svg = drawn(nodes, paths)
    shapes = [shape for shape in svg if shape.tag.endswith(("rect", "ellipse"))][1:]
    assert len(shapes) == len(nodes) + len(paths)
    boxes = [extent(shape) for shape in shapes]
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert abs(x - x2) > w + w2 or abs(y - y2) > h + h2
    along = [point for line in svg.findall("{*}polyline") for point in points(line)]
    for shape, (x, y, w, h) in zip(shapes[: len(nodes)], boxes, strict=False):
        power = 2 if shape.tag.endswith("ellipse") else 100
        assert all(abs((a - x) / w) ** power + abs((b - y) / h) ** power > 0.98 for a, b in along)
    corners = [(x + k * w, y + k * h) for x, y, w, h in boxes for k in (-1, 1)]
    left, top, width, height = map(float, svg.get("viewBox").split())
    assert all(left < x < left + width and top < y < top + height for x, y in along + corners)


def test_hostile_text_stays_text():
    text = '<script>&"]]>'
    svg = drawn([Node(text, text, True, text), Node("b", "b\0", False)], [Path(text, "b", text, 1)])
    assert [found.text for found in svg.findall("{*}text")] == [text, text, "b ", text]
    assert not svg.findall(".//{*}script")


def test_heads_and_dashes_say_what_each_path_is():
    nodes = [Node(name, name, False) for name in "abc"]
    paths = [Path("a", "b", "1", True), Path("b", "a", "2", False), Path("a", "c", "3", True, True)]
    svg = drawn(nodes, paths)
    assert path_diagram(nodes, paths) == path_diagram(nodes, paths)
    dashed = [line.get("stroke-dasharray") != "none" for line in svg.findall("{*}polyline")]
    assert dashed == [False, True, False]
    boxes = dict(zip("abc", map(extent, svg.findall("{*}rect")[1:]), strict=False))
    pointed_at = [
        name
        for a, b in (points(head)[0] for head in svg.findall("{*}polygon"))
        for name, (x, y, w, h) in boxes.items()
        if abs(a - x) < w + 1 and abs(b - y) < h + 1
    ]
    assert pointed_at == ["b", "a", "c", "a"]


def test_names_must_be_known_and_distinct():
    node = Node("a", "A", False)
    with pytest.raises(ValueError, match="no node named b"):
        path_diagram([node], [Path("a", "b", "", True)])
    with pytest.raises(ValueError, match="same name"):
        path_diagram([node, node], [])
