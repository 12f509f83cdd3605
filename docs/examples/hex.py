"""Hex. Abe joins top to bottom, and Bea left to right. A move is a cell, in reading order."""

from typing import NamedTuple

from statespace import Piece, Tiles


class Hex(NamedTuple):
    size: int
    own: int = 0  # the mover's stones, a bit for each cell; a spare column keeps the rows apart
    other: int = 0

    def moves(self) -> list[int]:
        n, taken = self.size, self.own | self.other
        along, across = (1, n + 1) if taken.bit_count() % 2 else (n + 1, 1)
        side = sum(1 << (at * along) for at in range(n))
        group, grown = 0, self.other & side
        while grown != group:  # spread over the other's stones, from one of their sides
            group = grown
            for step in (1, n, n + 1):
                grown |= (group & self.other >> step) << step | group >> step & self.other
        if group >> ((n - 1) * across) & side:
            return []
        return [cell + 1 for cell in range(n * n) if not taken >> (cell + cell // n) & 1]

    def apply(self, move: int) -> "Hex":
        return Hex(self.size, self.other, self.own | 1 << (move - 1 + (move - 1) // self.size))

    def score(self, move: int) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1

    def rows(self) -> list[list[int | str]]:
        """In each cell: A or B for a stone, or else the cell's number."""
        n, (abe, bea) = self.size, sorted(self[1:], key=int.bit_count, reverse=True)
        bits = enumerate((1 << (cell + cell // n) for cell in range(n * n)), 1)
        marks: list[int | str] = [
            "A" if abe & bit else "B" if bea & bit else at for at, bit in bits
        ]
        return [marks[row * n : row * n + n] for row in range(n)]

    def picture(self) -> Tiles:
        stones = {"A": Piece(player=0), "B": Piece(player=1)}
        rows = [[stones.get(str(mark), mark) for mark in row] for row in self.rows()]
        return Tiles(rows, "hexagon", borders=True)

    def __str__(self) -> str:
        lines = ("".join(f"{mark:>4}" for mark in row) for row in self.rows())
        return "\n".join("  " * indent + line for indent, line in enumerate(lines))


def start(size: int = 7) -> Hex:
    return Hex(size)
