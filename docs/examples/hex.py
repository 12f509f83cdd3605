"""Hex. Abe joins top to bottom, and Bea left to right. A move is a cell, in reading order."""

from typing import NamedTuple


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

    def __str__(self) -> str:
        n, (abe, bea) = self.size, sorted(self[1:], key=int.bit_count, reverse=True)
        bits = (1 << (cell + cell // n) for cell in range(n * n))
        marks = ["A" if abe & bit else "B" if bea & bit else at for at, bit in enumerate(bits, 1)]
        return "\n".join("  " * row + ("{:>4}" * n).format(*marks[row * n :]) for row in range(n))


def start(size: int = 7) -> Hex:
    return Hex(size)
