"""A `Diagram`, as shapes."""

import cmath
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import dist

from statespace.core.pictures import Diagram, Piece, Point
from statespace.export.pictures.gestures import Spot
from statespace.export.pictures.pieces import piece_shapes
from statespace.export.pictures.tiles import NO_PEN, caption_shapes
from statespace.export.shapes import (
    GREY,
    INK,
    PALE,
    SAND,
    WHITE,
    ClickArea,
    Curve,
    Disc,
    Figure,
    Pen,
    Shape,
    Text,
    bounding_box,
    polyline,
    rounded,
    width_of,
)

GAP, LOOP = 17, 13  # the least gap between vertices; a loop's length
DOT = 2.5  # the radius of a vertex without a label
EDGE = Pen(INK, 1.5)
BEARINGS = [cmath.rect(1, cmath.tau * step / 16) for step in (12, 4, 8, 0, *range(16))]
OFF_CENTRE = 0.41  # along a long edge; halfway, it would often cross another


class DiagramLayout:
    """Where everything in a diagram lies."""

    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._has_pieces = any(isinstance(label, Piece) for label in diagram.labels)
        radii = (max(7.5, width_of(str(text), 9) / 2 + 2.5) for text in diagram.labels)
        self._radius = max(radii, default=DOT)
        self._spacing = max(2 * self._radius + GAP, 24)
        self._scale, self._origin = self._spacing / _nearest(diagram.places), 0j
        looped = any(u == v for u, v in diagram.edges)
        reach = (self._radius + 1 + LOOP * looped) * (1 + 1j)
        spots = [(self._middle(point), reach) for point in diagram.places or [(0, 0)]]
        for point, text in diagram.captions:
            spots.append((self._middle(point), complex(width_of(str(text), 9) / 2 + 1, 6)))
        corner, self._size = bounding_box(spots)
        self._origin = -corner
        self._places = tuple(map(self._middle, diagram.places))

    def figure(self) -> Figure:
        diagram, places = self._diagram, self._places
        shapes: list[Shape] = []
        for point, text in diagram.captions:
            shapes += caption_shapes(text, self._middle(point), (self._spacing - 4) * (1 + 1j))
        for (u, v), copies in Counter((min(edge), max(edge)) for edge in diagram.edges).items():
            if u == v:
                shapes += _loops(places[u], places, copies, self._radius + LOOP)
            else:
                shapes += _parallels(places[u], places[v], copies)
        joined = {vertex for edge in diagram.edges for vertex in edge}
        for vertex in range(len(places)):
            shapes += self._vertex(vertex, vertex in joined)
        return Figure(self._size, shapes)

    def area(self, spot: Spot) -> ClickArea:
        middles = [self._middle(point) for point in spot.points]
        if spot.kind != "edge":
            outline = tuple(_ring(middle, self._radius + 1.5) for middle in middles)
            reach = tuple(_ring(middle, self._spacing / 2) for middle in middles)
            return ClickArea(outline, reach, middles[0], middles[0] + self._radius * (0.9 - 0.9j))
        a, b = middles
        if a == b:
            copies = sum(self._places[u] == a for u, v in self._diagram.edges if u == v)
            loops = _loops(a, self._places, max(1, copies), self._radius + LOOP)
            outward = [(loop.points[1] + loop.points[2]) / 2 - a for loop in loops]
            tips = [a + way / abs(way) * (self._radius + LOOP / 2) for way in outward]
            outline = tuple(_ring(tip, LOOP / 2 + 1) for tip in tips)
            return ClickArea(outline, outline, tips[-1], tips[-1])
        along, is_short = (b - a) / abs(b - a), abs(b - a) < 1.3 * self._spacing
        outline = (_band(a + along * self._radius, b - along * self._radius, 2.2),)
        middle = a + (b - a) * (0.5 if is_short else OFF_CENTRE)
        reach = (_band(a, b, self._spacing / (2 if is_short else 4)),)
        return ClickArea(outline, reach, middle, middle)

    def _middle(self, point: Point) -> complex:
        return self._origin + complex(*point) * self._scale

    def _vertex(self, vertex: int, is_joined: bool) -> list[Shape]:
        labels, place, radius = self._diagram.labels, self._places[vertex], self._radius
        label, faint = labels[vertex] if labels else "", vertex in self._diagram.faint
        if isinstance(label, Piece):
            return piece_shapes(label, place, 2 * radius * (1 + 1j))
        pen = Pen(PALE if faint and not is_joined else INK)  # a hole still ends its edges
        if self._has_pieces:
            pen, radius = Pen(GREY, 0.7), 0.7 * radius  # or it could pass for a white piece
        disc = Disc(place, radius, pen, WHITE if faint else SAND if labels else INK)
        return [disc, Text(place, label, 9, GREY if faint else INK, not faint)]


@lru_cache(maxsize=16)
def _nearest(points: tuple[Point, ...]) -> float:
    """How far apart the nearest two are."""
    return min((dist(a, b) for a, b in combinations(points, 2) if a != b), default=1)


def _ring(middle: complex, radius: float) -> Curve:
    return rounded(middle - radius * (1 + 1j), 2 * radius * (1 + 1j), radius, NO_PEN, None)


def _band(a: complex, b: complex, half_width: float) -> Curve:
    """A strip from one point to another. Its ends are pointed, so that strips can meet."""
    along = (b - a) / abs(b - a) * half_width
    corners = a + along * (1 + 1j), b - along * (1 - 1j), b, b - along * (1 + 1j)
    return polyline([a, *corners, a + along * (1 - 1j), a], NO_PEN)


def _parallels(a: complex, b: complex, copies: int) -> Iterator[Curve]:
    if copies == 1:
        yield polyline([a, b], EDGE)
        return
    across = 1j * cmath.rect(min(10, 24 / copies), cmath.phase(b - a))
    for copy in range(copies):
        bulge = across * (copy - (copies - 1) / 2)
        yield Curve((a, a + (b - a) / 4 + bulge, b - (b - a) / 4 + bulge, b), EDGE)


def _loops(at: complex, places: tuple[complex, ...], copies: int, reach: float) -> Iterator[Curve]:
    """Loops point where there is room, so on a grid they point at the border."""
    others = [place - at for place in places if place != at]
    nearest = min(map(abs, others), default=0)
    taken = [other / abs(other) for other in others if abs(other) < 1.3 * nearest]
    for _ in range(copies):
        # Bearings at a right angle are 1.41 apart, and that is room enough.
        way = max(BEARINGS, key=lambda way: min([1.4, *(abs(way - other) for other in taken)]))
        taken.append(way)
        out = way * reach * 4 / 3
        yield Curve((at, at + out * (1 + 0.62j), at + out * (1 - 0.62j), at), EDGE)
