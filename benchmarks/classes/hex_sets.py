"""Hex, on two sets of cells. Black joins top to bottom, and White joins left to right."""

from typing import NamedTuple

NEIGHBOURS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


def connects(stones, size, axis):
    """Whether the stones join the two sides that lie across this axis."""
    waiting = [cell for cell in stones if cell[axis] == 0]
    reached = set(waiting)
    while waiting:
        row, column = cell = waiting.pop()
        if cell[axis] == size - 1:
            return True
        for down, right in NEIGHBOURS:
            other = row + down, column + right
            if other in stones and other not in reached:
                reached.add(other)
                waiting.append(other)
    return False


class Hex(NamedTuple):
    size: int
    black: frozenset = frozenset()
    white: frozenset = frozenset()

    def moves(self):
        if connects(self.black, self.size, 0) or connects(self.white, self.size, 1):
            return []
        taken = self.black | self.white
        return [(r, c) for r in range(self.size) for c in range(self.size) if (r, c) not in taken]

    def apply(self, cell):
        if len(self.black) == len(self.white):
            return self._replace(black=self.black | {cell})
        return self._replace(white=self.white | {cell})

    def score(self, cell):
        return 0, False

    def payoff(self):
        return -1


def start(size: int = 5):
    return Hex(size)
