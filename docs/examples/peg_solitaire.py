"""Peg solitaire. Jump a peg over its neighbour, which goes, until one is left in the centre."""

from itertools import product
from typing import Annotated, Literal, NamedTuple

from statespace import Piece, Tiles

Hole = tuple[int, int]  # its row and column, counted from the centre

SPAN = range(-3, 4)
CROSS = [(r, c) for r, c in product(SPAN, SPAN) if abs(r) < 2 or abs(c) < 2]
NAMES = {(r, c): f"{'abcdefg'[c + 3]}{r + 4}" for r, c in CROSS}
JUMPS = {
    f"{NAMES[r, c]}-{NAMES[r + 2 * y, c + 2 * x]}": ((r, c), (r + y, c + x), (r + 2 * y, c + 2 * x))
    for (r, c), (y, x) in product(CROSS, [(-1, 0), (0, 1), (1, 0), (0, -1)])
    if (r + 2 * y, c + 2 * x) in NAMES
}
# For each of the eight symmetries, the bit that a hole gets.
VIEWS = [
    {(r, c): 1 << CROSS.index((y * c, x * r) if swap else (y * r, x * c)) for r, c in CROSS}
    for y, x, swap in product((1, -1), (1, -1), (False, True))
]
LAYOUTS = {
    "full": [hole for hole in CROSS if hole != (0, 0)],
    "plus": [(r, c) for r, c in CROSS if r * c == 0 and abs(r + c) < 3],
}


class Board(NamedTuple):
    pegs: frozenset[Hole]

    def moves(self) -> list[str]:
        pegs = self.pegs
        return [
            jump for jump, (a, b, c) in JUMPS.items() if a in pegs and b in pegs and c not in pegs
        ]

    def apply(self, jump: str) -> "Board":
        return Board(self.pegs.symmetric_difference(JUMPS[jump]))

    def solved(self) -> bool:
        return self.pegs == {(0, 0)}

    def estimate(self) -> int:
        """Each jump takes one peg."""
        return len(self.pegs) - 1

    def canonical(self) -> int:
        return min(sum(view[peg] for peg in self.pegs) for view in VIEWS)

    def picture(self) -> Tiles:
        holes = {hole: Piece() if hole in self.pegs else None for hole in CROSS}
        names = [((x, -1), letter) for x, letter in enumerate("abcdefg")]
        names += [((-1, y), str(y + 1)) for y in range(7)]
        return Tiles([[holes.get((r, c), ...) for c in SPAN] for r in SPAN], "round", names)

    def __str__(self) -> str:
        return " ".join(NAMES[peg] for peg in sorted(self.pegs))


def start(layout: Annotated[Literal["full", "plus"], "Where the pegs start."] = "full") -> Board:
    return Board(frozenset(LAYOUTS[layout]))
