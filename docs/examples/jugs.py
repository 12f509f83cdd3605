"""Measure 4 litres with jugs of 3 and 5."""

from typing import NamedTuple

from statespace import Piece, Tiles

SMALL, BIG, TAP, DRAIN = 0, 2, (1, 0), (1, 5)  # in the picture: two columns and two cells


class Jugs(NamedTuple):
    small: int
    big: int

    def moves(self) -> list[str]:
        return ["fill-3", "fill-5", "empty-3", "empty-5", "3-into-5", "5-into-3"]

    def apply(self, move: str) -> "Jugs":
        a, b = self
        up, down = min(a, 5 - b), min(b, 3 - a)
        after = [(3, b), (a, 5), (0, b), (a, 0), (a - up, b + up), (a + down, b - down)]
        return Jugs(*after[self.moves().index(move)])

    def solved(self) -> bool:
        return 4 in self

    def picture(self) -> Tiles:
        def jug(size: int, litres: int) -> list[object]:
            water = [Piece(level, colour="#8ecdf5", width=1) for level in range(litres, 0, -1)]
            return [*[...] * (6 - size), *[None] * (size - litres), *water]

        columns = jug(3, self.small), ["tap", *[...] * 4, "drain"], jug(5, self.big)
        ways = [TAP, SMALL], [TAP, BIG], [SMALL, DRAIN], [BIG, DRAIN], [SMALL, BIG], [BIG, SMALL]
        return Tiles(zip(*columns, strict=True), clicks=dict(zip(self.moves(), ways, strict=True)))


def start() -> Jugs:
    return Jugs(0, 0)
