"""The few shapes that every drawing is made of. Lengths are in points, with y downwards.

A place is a complex number, so that moving and turning are plain arithmetic.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width

INK, GREY, PALE, WHITE = "#1f2933", "#7b8794", "#cbd2d9", "#ffffff"
ACCENT, TINT, SAND = "#1259c3", "#e3eefc", "#fbeec9"
SLATE, MIST, VIOLET, LILAC = "#52606d", "#f1f3f5", "#6b3fa0", "#f3ecfb"
RED, ROSE = "#cf3a27", "#fde3df"
SANS = "Helvetica,Arial,Liberation Sans,sans-serif"
MONO = "Menlo,Consolas,Liberation Mono,monospace"
LEADING = 1.25  # the height of a line of text, in font sizes
A4 = 510 + 757j  # within margins of 15 mm


class Pen(NamedTuple):
    colour: str = INK
    width: float = 1
    dashed: bool = False


class Curve(NamedTuple):
    """A Bézier spline: a start, then three points for each piece."""

    points: tuple[complex, ...]
    pen: Pen
    fill: str | None = None


class Disc(NamedTuple):
    at: complex
    radius: float
    pen: Pen
    fill: str


class Text(NamedTuple):
    """One line, with its middle at the height of `at`. `align` is -1 for left and 1 for right."""

    at: complex
    text: str
    size: float = 10
    colour: str = INK
    bold: bool = False
    align: int = 0
    mono: bool = False

    @property
    def baseline(self) -> complex:
        return self.at + 0.35j * self.size


Shape = Curve | Disc | Text


class Figure(NamedTuple):
    """Shapes in a box that reaches from 0 to `size`."""

    size: complex
    shapes: list[Shape]

    def at(self, corner: complex) -> list[Shape]:
        return moved(self.shapes, corner)


class ClickArea(NamedTuple):
    """A part of a figure. `outline` marks it, and a click counts anywhere within `reach`.

    A label that is put at `badge` hides little of it.
    """

    outline: tuple[Curve, ...]
    reach: tuple[Curve, ...]
    middle: complex
    badge: complex


class ShapeGroup(NamedTuple):
    """Shapes that belong together. In SVG, `kind` is their class and `title` their tooltip."""

    id: str
    kind: str
    shapes: list[Shape]
    title: str = ""


class Scene(NamedTuple):
    size: complex
    groups: list[ShapeGroup]


def moved(shapes: list[Shape], by: complex) -> list[Shape]:
    return [
        shape._replace(points=tuple(point + by for point in shape.points))
        if isinstance(shape, Curve)
        else shape._replace(at=shape.at + by)
        for shape in shapes
    ]


def bounding_box(boxes: Iterable[tuple[complex, complex]]) -> tuple[complex, complex]:
    """The corner and the size of a box round these, each given by its middle and half its size."""
    corners = [middle + side * reach for middle, reach in boxes for side in (-1, 1)]
    across, down = [c.real for c in corners], [c.imag for c in corners]
    corner = complex(min(across), min(down))
    return corner, complex(max(across), max(down)) - corner


def faded(shape: Shape) -> Shape:
    """The shape, greyed out."""
    if isinstance(shape, Text):
        return shape._replace(colour=GREY, bold=False)
    outlined = shape._replace(pen=shape.pen._replace(colour=PALE))
    return outlined._replace(fill=MIST) if shape.fill else outlined


def polyline(corners: Iterable[complex], pen: Pen, fill: str | None = None) -> Curve:
    first, *rest = corners
    pieces = (point for a, b in pairwise([first, *rest]) for point in (a, b, b))
    return Curve((first, *pieces), pen, fill)


def rounded(corner: complex, size: complex, radius: float, pen: Pen, fill: str | None) -> Curve:
    """A box with round corners."""
    points: list[complex] = []
    for offset, way in (size.real, 1), (size, 1j), (size.imag * 1j, -1), (0, -1j):
        tip, back, on = corner + offset, -way * radius, way * 1j * radius
        start = points[-1] if points else corner + radius
        points += [start, tip + back, tip + back, tip + 0.45 * back, tip + 0.45 * on, tip + on]
    return Curve((corner + radius, *points), pen, fill)


def paragraph(lines: list[str], size: float, colour: str, mono: bool = False) -> Figure:
    """Lines of text: centred, or aligned at the left in a fixed-width font."""
    width = max((width_of(line, size, mono) for line in lines), default=0)
    x, step = 0 if mono else width / 2, size * LEADING
    texts: list[Shape] = [
        Text(complex(x, (row + 0.5) * step), line, size, colour, align=-mono, mono=mono)
        for row, line in enumerate(lines)
    ]
    return Figure(complex(width, len(lines) * step), texts)


@lru_cache(maxsize=4096)
def width_of(text: str, size: float, mono: bool = False) -> float:
    """An estimate, since the font is the viewer's."""
    return size * sum(_ems(letter, mono) for letter in text)


def _ems(letter: str, mono: bool) -> float:
    if east_asian_width(letter) in "WF" or (letter in "MWmw@" and not mono):
        return 1
    if mono:
        return 0.61
    return 0.35 if letter in " ,.:;()'|!fijlrt" else 0.6 if letter.islower() else 0.7


def printable(text: str) -> str:
    """The text without the characters that XML and Graphviz forbid, or a terminal obeys."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
