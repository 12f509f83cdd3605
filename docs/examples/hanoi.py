"""The Towers of Hanoi: bring all discs from peg A to peg C, never a larger onto a smaller."""

from itertools import permutations
from typing import Annotated, NamedTuple

from statespace import InputError, Piece, Tiles

PEGS = "ABC"
MOVES = [source + target for source, target in permutations(PEGS, 2)]


class Tower(NamedTuple):
    places: str  # the peg of each disc, smallest first

    def top(self, peg: str) -> int:
        """The smallest disc on a peg. An empty peg counts as larger than any."""
        return self.places.index(peg) if peg in self.places else len(self.places)

    def moves(self) -> list[str]:
        return [move for move in MOVES if self.top(move[0]) < self.top(move[1])]

    def apply(self, move: str) -> "Tower":
        return Tower(self.places.replace(move[0], move[1], 1))

    def solved(self) -> bool:
        return self.places == "C" * len(self.places)

    def picture(self) -> Tiles:
        height = len(self.places)
        discs = [Piece(n, width=0.2 + 0.8 * n / height) for n in range(1, height + 1)]
        stacks = [[discs[n] for n, at in enumerate(self.places) if at == peg] for peg in PEGS]
        padded = [[None] * (height - len(stack)) + stack for stack in stacks]
        names = [((x, height + 0.3), peg) for x, peg in enumerate(PEGS)]
        return Tiles(zip(*padded, strict=True), "stack", names)

    def __str__(self) -> str:
        return self.places


def start(discs: Annotated[int, "The height of the tower."] = 3) -> Tower:
    if not 1 <= discs <= 31:
        raise InputError("--discs takes a number from 1 to 31.")
    return Tower("A" * discs)
