"""Domineering, on a set of free cells. Whoever cannot place a domino loses."""

from typing import NamedTuple


class Domineering(NamedTuple):
    free: frozenset
    is_upright: bool = True

    def other_half(self, cell):
        return (cell[0] + 1, cell[1]) if self.is_upright else (cell[0], cell[1] + 1)

    def moves(self):
        return sorted(cell for cell in self.free if self.other_half(cell) in self.free)

    def apply(self, cell):
        return Domineering(self.free - {cell, self.other_half(cell)}, not self.is_upright)

    def score(self, cell):
        return 0, False

    def payoff(self):
        return -1


def start(size: int = 5):
    return Domineering(frozenset((row, column) for row in range(size) for column in range(size)))
