"""English peg solitaire, on a set of holes."""

from typing import NamedTuple

HOLES = [(r, c) for r in range(-3, 4) for c in range(-3, 4) if abs(r) < 2 or abs(c) < 2]
JUMPS = [
    ((r, c), (r + down, c + right), (r + 2 * down, c + 2 * right))
    for r, c in HOLES
    for down, right in ((-1, 0), (0, 1), (1, 0), (0, -1))
    if (r + 2 * down, c + 2 * right) in HOLES
]


class Board(NamedTuple):
    pegs: frozenset

    def moves(self):
        pegs = self.pegs
        return [(a, b, c) for a, b, c in JUMPS if a in pegs and b in pegs and c not in pegs]

    def apply(self, jump):
        return Board(self.pegs.symmetric_difference(jump))

    def solved(self):
        return self.pegs == {(0, 0)}


def start():
    return Board(frozenset(HOLES) - {(0, 0)})
