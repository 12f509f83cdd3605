"""The Towers of Hanoi: bring all discs from peg A to peg C, never a larger onto a smaller."""

from itertools import permutations
from typing import Annotated, NamedTuple

from statespace import InputError, Tiles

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
        stacks = [[str(n) for n, at in enumerate(self.places, 1) if at == peg] for peg in PEGS]
        padded = [[""] * (len(self.places) - len(stack)) + stack for stack in stacks]
        return Tiles([*zip(*padded, strict=True), PEGS])

    def __str__(self) -> str:
        return self.places


def start(discs: Annotated[int, "The height of the tower."] = 3) -> Tower:
    if not 1 <= discs <= 31:
        raise InputError("--discs takes a number from 1 to 31.")
    return Tower("A" * discs)
