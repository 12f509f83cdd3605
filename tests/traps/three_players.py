"""Three players take 1 or 2 stones; the last one wins."""

from typing import NamedTuple

PLAYERS = ("A", "B", "C")


class Pile(NamedTuple):
    stones: int
    mover: int

    def moves(self):
        return [t for t in (1, 2) if t <= self.stones]

    def apply(self, t):
        return Pile(self.stones - t, (self.mover + 1) % 3)

    def score(self, t):
        return 0, False

    def payoff(self):
        return -1


def start(stones: int = 7) -> Pile:
    return Pile(stones, 0)
