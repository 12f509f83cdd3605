"""Hex. Black joins top to bottom, and White left to right. A move is a cell, in reading order."""

from typing import NamedTuple

PLAYERS = ("Black", "White")


class Hex(NamedTuple):
    size: int
    black: int = 0  # a bit for each cell; a spare column keeps the rows apart
    white: int = 0

    def moves(self) -> list[int]:
        n, taken = self.size, self.black | self.white
        if self.joins(self.black, 1, n + 1) or self.joins(self.white, n + 1, 1):
            return []
        return [cell + 1 for cell in range(n * n) if not taken >> (cell + cell // n) & 1]

    def apply(self, move: int) -> "Hex":
        stone = 1 << (move - 1 + (move - 1) // self.size)
        if self.black.bit_count() == self.white.bit_count():
            return self._replace(black=self.black | stone)
        return self._replace(white=self.white | stone)

    def score(self, move: int) -> tuple[int, bool]:
        return 0, False

    def payoff(self) -> int:
        return -1

    def joins(self, stones: int, along: int, across: int) -> bool:
        n, side = self.size, sum(1 << (at * along) for at in range(self.size))
        group, grown = 0, stones & side
        while grown != group:
            group = grown
            for step in (1, n, n + 1):
                grown |= (group & stones >> step) << step | group >> step & stones
        return group >> ((n - 1) * across) & side != 0

    def __str__(self) -> str:
        def mark(cell: int) -> str:
            bit = 1 << (cell + cell // n)
            return "B" if self.black & bit else "W" if self.white & bit else str(cell + 1)

        n = self.size
        rows = ("".join(f"{mark(row * n + at):>4}" for at in range(n)) for row in range(n))
        return "\n".join("  " * at + row for at, row in enumerate(rows))


def start(size: int = 7) -> Hex:
    return Hex(size)
