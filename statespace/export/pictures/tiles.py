"""`Tiles`, as shapes."""

import cmath
from collections.abc import Iterator
from functools import lru_cache

from statespace.core.pictures import CellShape, Content, Piece, Point, Tiles
from statespace.export.pictures.gestures import Spot
from statespace.export.pictures.pieces import PLAYER_COLOURS, fitting, piece_shapes
from statespace.export.shapes import (
    GREY,
    INK,
    PALE,
    SAND,
    SLATE,
    WHITE,
    ClickArea,
    Curve,
    Disc,
    Figure,
    Pen,
    Shape,
    Text,
    bounding_box,
    paragraph,
    polyline,
    rounded,
    width_of,
)

# From one cell to the next, across and down.
PITCHES = {
    "square": 20 + 20j,
    "round": 26 + 26j,
    "hexagon": 26 + 22.5j,
    "stack": 72 + 14j,
    "text": 6.62 + 13.75j,
}
HEXAGON = [cmath.rect(15, cmath.tau * (step + 0.5) / 6) for step in range(7)]
BORDER = 3.5  # its width
NO_PEN = Pen(WHITE, 0)


class TileLayout:
    """Where everything in a picture of tiles lies."""

    def __init__(self, tiles: Tiles) -> None:
        self._tiles, self._cells, self._pitch = tiles, tiles.cells(), PITCHES[tiles.shape]
        self._columns = max(map(len, tiles.rows), default=0)
        if tiles.shape == "square":
            widths = (width_of(c, 12) + 7 for c in self._cells.values() if isinstance(c, str))
            self._pitch = complex(max([self._pitch.real, *widths]), self._pitch.imag)
        self._origin = 0j
        rim = {"round": 3 + 3j, "hexagon": 4j, "stack": 3j}.get(tiles.shape, 0j)
        reach = self._pitch / 2 + rim + tiles.borders * BORDER * (1 + 1j)
        last = self._columns - 1, len(tiles.rows) - 1
        spots = [(self._middle(point), reach) for point in ((0, 0), last)]
        for point, text in tiles.captions:
            spots.append((self._middle(point), complex(width_of(str(text), 9) / 2 + 1, 6)))
        corner, self._size = bounding_box(spots)
        self._origin = -corner

    def figure(self) -> Figure:
        tiles = self._tiles
        if tiles.shape == "text":
            lines = ["".join(str(cell or " ") for cell in row) for row in tiles.rows]
            return paragraph(lines, 11, INK, mono=True)
        shapes = [*self._backdrop(), *self._borders()]
        for point, content in self._cells.items():
            shapes += _cell(tiles.shape, content, self._middle(point), self._pitch)
        for point, text in tiles.captions:
            shapes += caption_shapes(text, self._middle(point), self._pitch - 3 - 3j)
        return Figure(self._size, shapes)

    def area(self, spot: Spot) -> ClickArea:
        middles = [self._middle(point) for point in spot.points]
        shape, pitch = self._tiles.shape, self._pitch
        outline = tuple(_outline(shape, middle, pitch) for middle in middles)
        if len(middles) > 1 and shape == "square":
            corner, size = bounding_box([(middle, pitch / 2 - 1 - 1j) for middle in middles])
            outline = (rounded(corner, size, 2.5, NO_PEN, None),)
        near = [(middle, pitch / 2) for middle in middles]
        if spot.kind == "column":
            column = [point for point in self._cells if point[0] == spot.points[0][0]]
            near = [(self._middle(point), pitch / 2) for point in column]
        box = rounded(*bounding_box(near), 2.5, NO_PEN, None)
        reach = outline if shape == "hexagon" else (box,)
        middle = sum(middles) / len(middles)
        aside = (
            0.42 * pitch.real
            if shape == "stack"
            else complex(0.28 * pitch.real, -0.36 * pitch.imag)
        )
        hides_a_label = shape == "stack" or any(abs(cell - middle) < 1 for cell in middles)
        return ClickArea(outline, reach, middle, middle + aside * hides_a_label)

    def _middle(self, point: Point) -> complex:
        x, y = point
        x += y / 2 if self._tiles.shape == "hexagon" else 0
        return self._origin + complex(x * self._pitch.real, y * self._pitch.imag)

    def _backdrop(self) -> Iterator[Shape]:
        """A board to hold round holes, or a pole and a base for each stack."""
        last_row, pitch = len(self._tiles.rows) - 1, self._pitch
        if self._tiles.shape == "round":
            ends = (0, 0), (self._columns - 1, last_row)
            box = bounding_box([(self._middle(end), pitch / 2 + 2.5 + 2.5j) for end in ends])
            yield rounded(*box, 9, Pen(GREY, 0.7), SAND)
        for x in range(self._columns if self._tiles.shape == "stack" else 0):
            foot = self._middle((x, last_row + 0.5)) + 1.5j
            if self._columns > 1:
                yield polyline([foot, self._middle((x, -0.7))], Pen(PALE, 3))
            yield polyline([foot - pitch.real / 2 + 1, foot + pitch.real / 2 - 1], Pen(GREY, 2))

    def _borders(self) -> Iterator[Shape]:
        """The outer cells once more, pushed outwards from under the board."""
        rows, shape = len(self._tiles.rows), self._tiles.shape
        for x, y in self._cells if self._tiles.borders else ():
            sides = (y == 0, -1j), (y == rows - 1, 1j), (x == 0, -1), (x == self._columns - 1, 1)
            for way in (way for is_outer, way in sides if is_outer):
                slant = cmath.rect(1, -cmath.tau / 12) if shape == "hexagon" and way.real else 1
                outline = _outline(shape, self._middle((x, y)) + BORDER * way * slant, self._pitch)
                yield outline._replace(fill=PLAYER_COLOURS[bool(way.real)])


def caption_shapes(text: Content, middle: complex, room: complex) -> list[Shape]:
    if isinstance(text, Piece):
        return piece_shapes(text, middle, room)
    return [Text(middle, text, 9, SLATE)]


def _outline(shape: CellShape, middle: complex, pitch: complex) -> Curve:
    if shape == "hexagon":
        return polyline((middle + corner for corner in HEXAGON), NO_PEN)
    size = pitch - {"square": 2 + 2j, "round": 3 + 3j}.get(shape, 0)
    radius = size.imag / 2 if shape in ("round", "stack") else 2.5
    return rounded(middle - size / 2, size, radius, NO_PEN, None)


@lru_cache(maxsize=4096)
def _cell(shape: CellShape, content: Content, middle: complex, pitch: complex) -> list[Shape]:
    """Text makes a square cell a tile. In a cell of another shape it is only a label."""
    outline = _outline(shape, middle, pitch)
    if shape == "square" and isinstance(content, str) and content.strip():
        tile = outline._replace(pen=Pen(GREY, 0.7), fill=SAND)
        return [tile, Text(middle, content, 12, bold=True)]
    empty: dict[str, list[Shape]] = {
        "square": [outline._replace(pen=Pen(PALE, 0.6), fill=WHITE)],
        "round": [Disc(middle, pitch.imag / 2 - 1.5, Pen(PALE, 0.7), WHITE)],
        "hexagon": [outline._replace(pen=Pen(GREY, 0.7), fill=WHITE)],
    }
    if isinstance(content, str):
        label = Text(middle, content, fitting(content, 9, 0.75 * pitch.real), SLATE)
        return [*empty.get(shape, []), label]
    rooms = {"hexagon": 21 + 21j, "stack": pitch - 4 - 1j, "round": pitch - 4.5 - 4.5j}
    room = rooms.get(shape, pitch - (2 + 2j if content.width else 4.5 + 4.5j))
    return [*empty.get(shape, []), *piece_shapes(content, middle, room)]
