"""Slide cars along their length, until car A reaches the right edge of a square car park.

A level is its rows, set apart by slashes: a letter for each car, and a dot for each free cell.
"""

from math import isqrt
from typing import NamedTuple

from statespace import Tiles


class CarPark(NamedTuple):
    cells: str
    side: int

    def moves(self) -> list[str]:
        found = []
        for car in sorted(set(self.cells) - {"."}):
            first, last = self.cells.index(car), self.cells.rindex(car)
            if last - first < self.side:
                ways = [
                    ("<", first - 1, first % self.side),
                    (">", last + 1, (last + 1) % self.side),
                ]
            else:
                below = last + self.side
                ways = [
                    ("^", first - self.side, first >= self.side),
                    ("v", below, below < len(self.cells)),
                ]
            found += [car + way for way, to, has_room in ways if has_room and self.cells[to] == "."]
        return found

    def apply(self, move: str) -> "CarPark":
        car, way = move[0], move[1]
        first, last = self.cells.index(car), self.cells.rindex(car)
        step = 1 if way in "<>" else self.side
        old, new = (last, first - step) if way in "<^" else (first, last + step)
        cells = list(self.cells)
        cells[old], cells[new] = ".", car
        return CarPark("".join(cells), self.side)

    def solved(self) -> bool:
        return self.cells.rindex("A") % self.side == self.side - 1

    def rows(self) -> list[str]:
        return [self.cells[at : at + self.side] for at in range(0, len(self.cells), self.side)]

    def picture(self) -> Tiles:
        return Tiles([row.replace(".", " ") for row in self.rows()])

    def __str__(self) -> str:
        return "/".join(self.rows())


def start(level: str = "GFFEH/G.DEH/AADC./..BC./..B..") -> CarPark:
    cells = level.replace("/", "")
    return CarPark(cells, isqrt(len(cells)))
