"""One state's picture, as shapes."""

import cmath
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from math import dist
from textwrap import wrap

from statespace.core.model import picture_of
from statespace.core.pictures import Diagram, Point, Tiles
from statespace.export.shapes import (
    GREY,
    INK,
    PALE,
    SAND,
    SLATE,
    WHITE,
    Curve,
    Disc,
    Figure,
    Pen,
    Shape,
    Text,
    moved,
    paragraph,
    polyline,
    rounded,
    width_of,
)

TILE, GAP, LOOP = 20, 17, 13  # a tile's side; the least gap between vertices; a loop's length
COLUMNS = 24  # of a state's text
EDGE = Pen(INK, 1.5)
BEARINGS = [cmath.rect(1, cmath.tau * step / 16) for step in (12, 4, 8, 0, *range(16))]


def figure_of(state: object) -> Figure:
    match picture_of(state):
        case Tiles() as tiles:
            return _tiles(tiles)
        case Diagram() as diagram:
            return _diagram(diagram)
    lines = str(state).expandtabs().splitlines()
    if len(lines) == 1:  # several lines are a board, which must keep its shape
        lines = wrap(lines[0], COLUMNS, break_long_words=False, break_on_hyphens=False)
    return paragraph(lines, 11, INK, mono=True)


def _tiles(tiles: Tiles) -> Figure:
    width = max([TILE, *(width_of(text, 12) + 7 for row in tiles.rows for text in row)])
    cell, shapes = complex(width, TILE), list[Shape]()
    for y, row in enumerate(tiles.rows):
        for x, text in enumerate(row):
            corner = complex(x * width, y * TILE)
            pen, fill = (Pen(GREY, 0.7), SAND) if text.strip() else (Pen(PALE, 0.5), WHITE)
            shapes.append(rounded(corner + 1 + 1j, cell - 2 - 2j, 2.5, pen, fill))
            shapes.append(Text(corner + cell / 2, text, 12, bold=True))
    columns = max(map(len, tiles.rows), default=0)
    return Figure(complex(columns * width, len(tiles.rows) * TILE), shapes)


def _diagram(diagram: Diagram) -> Figure:
    radius = max((max(7.5, width_of(text, 9) / 2 + 2.5) for text in diagram.labels), default=3.5)
    scale = (2 * radius + GAP) / _nearest(diagram.places)
    places = tuple(complex(*point) * scale for point in diagram.places)
    shapes: list[Shape] = []
    for (u, v), copies in Counter((min(edge), max(edge)) for edge in diagram.edges).items():
        if u == v:
            shapes += _loops(places[u], places, copies, radius + LOOP)
        else:
            shapes += _parallels(places[u], places[v], copies)
    joined = {vertex for edge in diagram.edges for vertex in edge}
    for vertex, place in enumerate(places):
        faint = vertex in diagram.faint
        pen = Pen(PALE if faint and vertex not in joined else INK)  # a hole still ends its edges
        shapes.append(Disc(place, radius, pen, WHITE if faint else SAND))
        if diagram.labels:
            shapes.append(Text(place, diagram.labels[vertex], 9, GREY if faint else INK, not faint))
    looped = any(u == v for u, v in diagram.edges)
    spots = [(place, (radius + 1 + LOOP * looped) * (1 + 1j)) for place in places or (0j,)]
    for point, text in diagram.captions:
        shapes.append(Text(complex(*point) * scale, text, 9, SLATE))
        spots.append((complex(*point) * scale, complex(width_of(text, 9) / 2 + 1, 6)))
    corners = [place + side * reach for place, reach in spots for side in (-1, 1)]
    across, down = sorted(c.real for c in corners), sorted(c.imag for c in corners)
    corner = complex(across[0], down[0])
    return Figure(complex(across[-1], down[-1]) - corner, moved(shapes, -corner))


@lru_cache(maxsize=16)
def _nearest(points: tuple[Point, ...]) -> float:
    """How far apart the nearest two are."""
    return min((dist(a, b) for a, b in combinations(points, 2) if a != b), default=1)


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
