"""Rubik's cube as the colours of its 54 stickers. Any turn of one face is a move."""

from itertools import product
from typing import NamedTuple

Vector = tuple[int, ...]

AXES = {"R": (0, 1), "L": (0, -1), "U": (1, 1), "D": (1, -1), "F": (2, 1), "B": (2, -1)}
# A sticker is a point: 3 or -3 along the axis of its face, and -2, 0 or 2 along the others.
STICKERS = [
    (*flat[:axis], 3 * sign, *flat[axis:])
    for axis, sign in AXES.values()
    for flat in product((-2, 0, 2), repeat=2)
]
SOLVED = tuple(face for face in AXES for _ in range(9))


def source(point: Vector, axis: int, sign: int, quarters: int) -> int:
    """The sticker that clockwise turns of a face bring to this point."""
    place, u, v = list(point), (axis + 1) % 3, (axis + 2) % 3
    for _ in range(quarters if sign * point[axis] >= 2 else 0):
        place[u], place[v] = -sign * place[v], sign * place[u]
    return STICKERS.index(tuple(place))


SOURCES = {
    face + suffix: [source(point, axis, sign, quarters) for point in STICKERS]
    for face, (axis, sign) in AXES.items()
    for quarters, suffix in enumerate(["", "2", "'"], 1)
}


class Cube(NamedTuple):
    stickers: tuple[str, ...]

    def moves(self) -> list[str]:
        return list(SOURCES)

    def apply(self, move: str) -> "Cube":
        return Cube(tuple(self.stickers[at] for at in SOURCES[move]))

    def solved(self) -> bool:
        return self.stickers == SOLVED


def start(scramble: str = "") -> Cube:
    cube = Cube(SOLVED)
    for move in scramble.split():
        cube = cube.apply(move)
    return cube
