"""A link as it stands in a drawing: its line, its arrowhead and its label."""

import cmath

from statespace.export.drawing.links import Link, Weight
from statespace.export.shapes import (
    GREY,
    SLATE,
    WHITE,
    Curve,
    Figure,
    Pen,
    Shape,
    paragraph,
    polyline,
    rounded,
)

LABEL_SIZE = 9.5


def label_of(link: Link) -> Figure:
    darker = {Weight.PLAIN: SLATE, Weight.UNSEARCHED: GREY}
    words = paragraph(link.label, LABEL_SIZE, darker.get(link.weight, link.weight.value.colour))
    size = words.size + 3 + 2j
    return Figure(size, [rounded(0, size, 1.5, Pen(WHITE, 0), WHITE), *words.at(1.5 + 1j)])


def stroke(link: Link, points: list[complex]) -> list[Shape]:
    """As in Graphviz, the tip of an arrowhead comes before the points of the curve."""
    pen = link.weight.value
    if link.two_way:
        return [Curve(tuple(points), pen)]
    tip, *curve = points
    base = curve[-1]
    wing = 1j * cmath.rect(2 + 0.8 * pen.width, cmath.phase(tip - base))
    head = polyline([tip, base + wing, base - wing, tip], Pen(pen.colour, 0.7), pen.colour)
    return [Curve(tuple(curve), pen), head]
